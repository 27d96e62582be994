#pragma once

#include "core/support/error.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope {

/// The line of a byte of text, and its column in characters.
inline InputError::Place placeIn(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto beginsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
    return {static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
            static_cast<std::size_t>(std::ranges::count_if(line, beginsCharacter)) + 1};
}

inline std::vector<std::uint32_t> findLineStarts(std::string_view text) {
    std::vector<std::uint32_t> starts{0};
    for (std::size_t end = text.find('\n'); end != std::string_view::npos;
         end = text.find('\n', end + 1)) {
        starts.push_back(static_cast<std::uint32_t>(end + 1));
    }
    return starts;
}

} // namespace fixscope
