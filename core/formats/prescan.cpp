#include "core/formats/prescan.h"

#include "core/support/place.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr auto mattersToNesting = [] {
    std::array<bool, 256> matters{};
    for (const char byte : std::string_view("([{<>}])\"/;")) {
        matters[static_cast<unsigned char>(byte)] = true;
    }
    return matters;
}();

} // namespace

std::string_view afterComments(std::string_view text, std::string_view comment) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
        if (!text.starts_with(comment)) {
            return text;
        }
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    }
}

void checkNesting(std::string_view text, std::string_view comment) {
    // A `<` or a `>` may be a comparison, so only the other brackets are sure to pair.
    std::string open;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        if (!mattersToNesting[static_cast<unsigned char>(byte)]) {
            continue;
        }
        if (byte == '"') {
            // Only MLIR lets a backslash hide a quote; LLVM writes one as \22.
            for (++at; at < text.size() && text[at] != '"'; ++at) {
                at += text[at] == '\\' && comment != ";" ? 1U : 0U;
            }
        } else if (byte == '/' || byte == ';') {
            if (text.substr(at).starts_with(comment)) {
                at = std::min(text.find_first_of("\r\n", at), text.size());
            }
        } else if (byte == '>') {
            if (open.ends_with('<') && text[at - 1] != '-') {
                open.pop_back();
            }
        } else if (byte == ')' || byte == ']' || byte == '}') {
            const std::size_t partner = open.find_last_not_of('<');
            open.resize(partner == std::string::npos ? 0 : partner);
        } else if (!text.substr(at).starts_with("<=")) {
            open += byte;
        }
        if (open.size() > maxBracketDepth) {
            throw InputError(placeIn(text, at),
                             fmt::format("brackets nest more than {} deep", maxBracketDepth));
        }
    }
}

} // namespace fixscope
