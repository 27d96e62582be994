#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace fixscope {

/// Something that the user gave us cannot be used: a file, an id or an option.
class InputError : public std::runtime_error {
public:
    /// Lines and columns count from 1. In a binary file the line is 1 and the column is the byte.
    struct Place {
        std::size_t line = 0;
        std::size_t column = 0;
    };

    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
    InputError(Place place, const std::string& cause) : std::runtime_error(cause), m_place(place) {}
    /// For a fault in another file than the one that was opened: a script, an included file.
    InputError(std::string file, Place place, const std::string& cause)
        : std::runtime_error(cause), m_file(std::move(file)), m_place(place) {}

    /// Empty if the fault is in the file that was opened.
    const std::string& file() const { return m_file; }
    Place place() const { return m_place; }

    /// `FILE:LINE:COLUMN: error: cause`, or `FILE: error: cause` for a fault that has no place.
    std::string describe(const std::string& file) const {
        std::string text = m_file.empty() ? file : m_file;
        if (m_place.line != 0) {
            text += ':' + std::to_string(m_place.line) + ':' + std::to_string(m_place.column);
        }
        return text + ": error: " + what();
    }

private:
    std::string m_file;
    Place m_place;
};

} // namespace fixscope
