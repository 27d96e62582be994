#include "core/storage/json_trace/json_text.h"

#include <nlohmann/json.hpp>

namespace fixscope {

std::string quote(std::string_view text) {
    const auto isPlain = [](char byte) {
        return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    };
    if (std::ranges::all_of(text, isPlain)) {
        return '"' + std::string(text) + '"';
    }
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ObjectText& ObjectText::bytes(std::string_view content) {
    // Only UTF-8 comes out the same whether its faults are replaced or dropped.
    const std::string quoted = quote(content);
    const bool isText = content.find('\0') == std::string_view::npos &&
                        quoted == nlohmann::json(content).dump(
                                      -1, ' ', false, nlohmann::json::error_handler_t::ignore);
    if (isText) {
        return json("text", quoted);
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const char byte : content) {
        hex += digits[static_cast<unsigned char>(byte) / 16];
        hex += digits[static_cast<unsigned char>(byte) % 16];
    }
    return text("hex", hex);
}

} // namespace fixscope
