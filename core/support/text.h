#pragma once

#include <string>
#include <string_view>

namespace fixscope {

/// Text from a module, made fit for one line of a listing or a terminal: control characters become
/// spaces, and what is past `limit` bytes gives way to an ellipsis.
inline std::string oneLine(std::string_view text, std::size_t limit = std::string_view::npos) {
    const auto continuesCharacter = [](char byte) {
        return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
    };
    while (limit > 0 && limit < text.size() && continuesCharacter(text[limit])) {
        --limit;
    }
    std::string line(text.substr(0, limit));
    for (char& byte : line) {
        byte = static_cast<unsigned char>(byte) < ' ' || byte == '\x7F' ? ' ' : byte;
    }
    return limit < text.size() ? line + "…" : line;
}

inline std::string_view withoutSigil(std::string_view name) {
    return name.substr(name.starts_with('%') || name.starts_with('@') ? 1 : 0);
}

} // namespace fixscope
