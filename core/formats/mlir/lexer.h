#pragma once

// Cuts MLIR's text into lexemes, without knowing any dialect. It accepts every text.

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace fixscope::mlir {

struct Lexeme {
    enum class Kind : std::uint8_t {
        End,
        Value,  ///< `%x` or `%x#1`.
        Block,  ///< `^x`.
        Symbol, ///< `@x` or `@"x"`.
        Alias,  ///< `#x` or `!x`, which may also be an attribute or a type of a dialect.
        Word,
        Number,
        String,
        Mark, ///< `->`, or any other single byte.
    };

    Kind kind = Kind::End;
    std::string_view text = {};
    std::uint32_t offset = 0;
    /// Nothing but blanks and comments comes before it on its line.
    bool startsLine = false;

    bool is(std::string_view spelling) const { return text == spelling; }
    bool isOneOf(std::string_view marks) const {
        return kind == Kind::Mark && text.size() == 1 && marks.find(text[0]) != marks.npos;
    }
    /// A `<` before a blank or an `=` is a comparison. `whole` is the text that the lexeme is from.
    bool opensBracket(std::string_view whole) const {
        return isOneOf("([{") || (is("<") && whole.substr(end(), 1).find_first_of(" =") != 0);
    }
    /// Whether it has the form `dialect.name`, in quotes or not.
    bool isQualified() const {
        return (kind == Kind::Word || kind == Kind::String) && text.find('.') != text.npos;
    }
    std::uint32_t end() const { return offset + static_cast<std::uint32_t>(text.size()); }
};

/// To look ahead, copy it.
class Lexer {
public:
    explicit Lexer(std::string_view text, std::size_t offset = 0) : m_text(text), m_at(offset) {}

    Lexeme next() {
        const bool startsLine = skipBlanks();
        const std::size_t start = m_at;
        const Lexeme::Kind kind = scan();
        return {kind, m_text.substr(start, m_at - start), static_cast<std::uint32_t>(start),
                startsLine};
    }
    Lexeme peek() const { return Lexer(*this).next(); }

    /// Having read an opening bracket, reads on to its partner and returns that.
    Lexeme skipBrackets() {
        for (std::size_t depth = 1;;) {
            const Lexeme lexeme = next();
            depth += lexeme.opensBracket(m_text) ? 1U : 0U;
            depth -= lexeme.isOneOf(")]}>") ? 1U : 0U;
            if (depth == 0 || lexeme.kind == Lexeme::Kind::End) {
                return lexeme;
            }
        }
    }

private:
    static bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }
    static bool isLetter(char byte) {
        return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
    }
    char at(std::size_t ahead = 0) const {
        return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0';
    }

    /// Tells whether a line ended among them.
    bool skipBlanks() {
        bool endsLine = m_at == 0;
        while (true) {
            if (at() == '/' && at(1) == '/') {
                m_at = std::min(m_text.find_first_of("\r\n", m_at), m_text.size());
            } else if (at() == ' ' || at() == '\t' || at() == '\r' || at() == '\n') {
                endsLine = endsLine || at() == '\n' || at() == '\r';
                ++m_at;
            } else {
                return endsLine;
            }
        }
    }

    void skipName(bool allowsDashes) {
        while (isLetter(at()) || isDigit(at()) || at() == '.' || at() == '$' ||
               (allowsDashes && at() == '-' && at(1) != '>')) {
            ++m_at;
        }
    }

    void skipString() {
        while (m_at < m_text.size() && at() != '"' && at() != '\n') {
            m_at += at() == '\\' ? 2U : 1U;
        }
        m_at = std::min(m_at + 1, m_text.size());
    }

    Lexeme::Kind scan() {
        using enum Lexeme::Kind;
        if (m_at >= m_text.size()) {
            return End;
        }
        const char first = m_text[m_at++];
        if (first == '"' || (first == '@' && at() == '"')) {
            m_at += first == '@' ? 1U : 0U;
            skipString();
            return first == '@' ? Symbol : String;
        }
        if (isLetter(first) || isDigit(first)) {
            skipName(false);
            return isDigit(first) ? Number : Word;
        }
        if (std::string_view("%^@#!").find(first) == std::string_view::npos) {
            m_at += first == '-' && at() == '>' ? 1U : 0U;
            return Mark;
        }
        skipName(first != '@');
        if (first == '%' && at() == '#' && isDigit(at(1))) {
            ++m_at;
            skipName(false);
        }
        return first == '%' ? Value : first == '^' ? Block : first == '@' ? Symbol : Alias;
    }

    std::string_view m_text;
    std::size_t m_at;
};

} // namespace fixscope::mlir
