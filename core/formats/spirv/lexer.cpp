#include "core/formats/spirv/lexer.h"

#include <utility>

namespace fixscope::spirv {
namespace {

bool isSpace(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

} // namespace

Lexer::Lexer(std::string_view text) : m_text(text), m_first(scan()), m_second(scan()) {}

Lexeme Lexer::take() {
    return std::exchange(m_first, std::exchange(m_second, scan()));
}

void Lexer::advance() {
    const char passed = m_text[m_position++];
    if (passed == '\n' || (passed == '\r' && !m_text.substr(m_position).starts_with('\n'))) {
        ++m_line;
        m_lineStart = m_position;
    }
}

Lexeme Lexer::scan() {
    const auto hasMore = [this] { return m_position < m_text.size(); };
    for (bool isComment = false; hasMore(); advance()) {
        const char next = m_text[m_position];
        isComment = next == ';' || (isComment && next != '\n' && next != '\r');
        if (!isComment && !isSpace(next)) {
            break;
        }
    }
    const std::size_t start = m_position;
    const InputError::Place place{m_line, start - m_lineStart + 1};
    if (hasMore() && m_text[start] == '"') {
        advance();
        for (bool isEscaped = false; hasMore() && (isEscaped || m_text[m_position] != '"');) {
            isEscaped = !isEscaped && m_text[m_position] == '\\';
            advance();
        }
        if (!hasMore()) {
            throw InputError(place, "this string is never closed");
        }
        advance();
    } else {
        while (hasMore() && !isSpace(m_text[m_position]) && m_text[m_position] != ';') {
            advance();
        }
    }
    return {m_text.substr(start, m_position - start), place};
}

} // namespace fixscope::spirv
