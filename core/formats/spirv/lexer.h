#pragma once

#include "core/support/error.h"

#include <string_view>

namespace fixscope::spirv {

/// A word of assembly text. A quoted string keeps its quotes. At the end of the text it is empty.
struct Lexeme {
    std::string_view text;
    InputError::Place place;

    bool isId() const { return text.starts_with('%'); }
    bool isString() const { return text.starts_with('"'); }
    bool isOpcode() const {
        return text.size() > 2 && text.starts_with("Op") && text[2] >= 'A' && text[2] <= 'Z';
    }
};

/// Splits assembly text at white space and drops its comments. Line breaks mean nothing.
class Lexer {
public:
    explicit Lexer(std::string_view text);

    const Lexeme& peek() const { return m_first; }
    Lexeme take();
    /// Whether what comes next is an opcode, a result and its `=`, or the end.
    bool isBetweenInstructions() const {
        return m_first.text.empty() || m_first.isOpcode() || m_second.text == "=";
    }

private:
    Lexeme scan();
    void advance();

    std::string_view m_text;
    std::size_t m_position = 0;
    std::size_t m_line = 1;
    std::size_t m_lineStart = 0;
    Lexeme m_first;
    Lexeme m_second;
};

} // namespace fixscope::spirv
