#include "core/formats/prescan.h"

#include "core/ir/error.h"

#include <algorithm>
#include <array>
#include <fmt/core.h>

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
    std::size_t depth = 0;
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
        } else if (byte == ')' || byte == ']' || byte == '}' || byte == '>') {
            const bool isArrow = byte == '>' && at > 0 && text[at - 1] == '-';
            depth -= depth > 0 && !isArrow ? 1U : 0U;
        } else if (++depth > maxBracketDepth) {
            const std::string_view before = text.substr(0, at);
            const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
            throw InputError({line, at - before.rfind('\n')},
                             fmt::format("brackets nest more than {} deep", maxBracketDepth));
        }
    }
}

} // namespace fixscope
