#pragma once

#include "core/support/error.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope::hlo {

/// A cursor in HLO text. There are no tokens: most of a dump is attributes that no analysis needs,
/// and the fastest way past them is to match brackets and quotes and look at nothing else.
///
/// Unless it says otherwise, a function first skips white space and comments. All throw InputError.
class Scanner {
public:
    /// The loops stop at the string's closing zero, and so need no bounds check.
    explicit Scanner(const std::string& text, std::size_t offset = 0)
        : m_begin(text.data()), m_end(m_begin + text.size()), m_at(m_begin + offset) {}

    /// The next character, or zero at the end.
    char peek() {
        while (is(*m_at, Space)) {
            ++m_at;
        }
        return *m_at == '/' ? skipComments() : *m_at;
    }
    /// The character under the cursor, with nothing skipped.
    char current() const { return *m_at; }
    bool atEnd() { return peek() == '\0' && m_at == m_end; }
    bool take(char wanted) {
        const bool found = peek() == wanted;
        m_at += found ? 1 : 0;
        return found;
    }
    /// `purpose` completes "expected `x` ...".
    void expect(char wanted, std::string_view purpose) {
        if (!take(wanted)) {
            failExpecting(std::string("`") + wanted + "` " + std::string(purpose));
        }
    }

    /// A name, keyword or number, without its `%`. Empty if there is none.
    std::string_view word() {
        take('%');
        const char* first = m_at;
        while (is(*m_at, Word)) {
            ++m_at;
        }
        return {first, m_at};
    }
    std::string_view expectWord(std::string_view what) {
        const std::string_view found = word();
        if (found.empty()) {
            failExpecting(what);
        }
        return found;
    }
    /// Takes the next word only if it is `keyword`.
    bool takeWord(std::string_view keyword);
    std::uint32_t number(std::string_view what);
    /// What is between the quotes, with its escapes as they are.
    std::string_view string();

    /// Moves past the bracket under the cursor, what it holds, and its partner.
    void skipBrackets();
    /// An attribute's value: words, strings and brackets, up to a comma or white space.
    std::string_view value();
    /// Moves past the further pieces that a few values have on their line: `literal=s32[] 1`.
    void skipRestOfValue();

    const char* position() const { return m_at; }
    void seek(const char* position) { m_at = position; }
    std::uint32_t offset() const { return offsetOf(m_at); }
    std::uint32_t offsetOf(const char* place) const {
        return static_cast<std::uint32_t>(place - m_begin);
    }

    InputError::Place placeOf(const char* where) const;
    [[noreturn]] void fail(const char* where, const std::string& cause) const;
    /// Says what stands here instead, or that the file is cut off.
    [[noreturn]] void failExpecting(std::string_view what);

private:
    enum Class : std::uint8_t { Space = 1, Word = 2, Bracketing = 4, EndsValue = 8 };

    static const std::array<std::uint8_t, 256> classes;
    static bool is(char character, unsigned anyOf) {
        return (classes[static_cast<unsigned char>(character)] & anyOf) != 0;
    }
    char skipComments();
    [[noreturn]] void failUnclosed(const char* opening) const;

    const char* m_begin;
    const char* m_end;
    const char* m_at;
};

/// The number that follows the first `mark` in `text`, or `otherwise` if there is none.
std::uint64_t numberAfter(std::string_view text, std::string_view mark,
                          std::uint64_t otherwise = 0);

/// The numbers of a list such as `{1,0}` or `[8,<=16,?]`. An item with no digits gives `otherwise`.
std::vector<std::uint64_t> numberList(std::string_view list, std::uint64_t otherwise = 0);

/// The text that a string's C escapes stand for.
std::string unescape(std::string_view escaped);

} // namespace fixscope::hlo
