#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace fixscope {

/// The pieces of `text` between separators, empty ones too.
inline std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        pieces.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return pieces;
}

/// The members of a set as it is written for the eye, or as a person would type it.
std::vector<std::string> membersIn(std::string_view text);

/// The members of a set as facts print it, sorted.
inline std::vector<std::string_view> membersOf(std::string_view set) {
    std::vector<std::string_view> members = splitAt(set, ' ');
    std::erase(members, std::string_view());
    if (!std::ranges::is_sorted(members)) {
        std::ranges::sort(members);
    }
    return members;
}

} // namespace fixscope
