#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope {

inline std::string_view withoutBlanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The lines of a text, which must outlive this, by their numbers from 1.
class Lines {
public:
    explicit Lines(std::string_view text) {
        for (std::size_t end = 0; end != std::string_view::npos;) {
            end = text.find_first_of("\r\n");
            m_lines.push_back(text.substr(0, end));
            if (end != std::string_view::npos) {
                text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
            }
        }
    }

    std::uint32_t count() const { return static_cast<std::uint32_t>(m_lines.size()); }
    /// A line is given without its end. One that the text does not have is empty.
    std::string_view operator[](std::uint32_t line) const {
        return line == 0 || line > count() ? "" : m_lines[line - 1];
    }

private:
    std::vector<std::string_view> m_lines;
};

} // namespace fixscope
