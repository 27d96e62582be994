#pragma once

#include "core/support/place.h"

namespace fixscope {

inline std::string_view withoutBlanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The lines of a text, which must outlive this, by their numbers from 1.
class Lines {
public:
    explicit Lines(std::string_view text) : m_text(text), m_starts(findLineStarts(text)) {}

    std::uint32_t count() const { return static_cast<std::uint32_t>(m_starts.size()); }
    /// A line that the text does not have is empty.
    std::string_view operator[](std::uint32_t line) const {
        const std::string_view rest =
            line == 0 || line > count() ? "" : m_text.substr(m_starts[line - 1]);
        return rest.substr(0, rest.find('\n'));
    }

private:
    std::string_view m_text;
    std::vector<std::uint32_t> m_starts;
};

} // namespace fixscope
