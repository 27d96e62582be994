#include "core/formats/hlo/scanner.h"

#include "core/support/place.h"

#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

constexpr std::size_t maxBracketDepth = 256;
constexpr std::size_t quotedLength = 40;

char partnerOf(char opening) {
    return opening == '(' ? ')' : opening == '[' ? ']' : '}';
}

bool opens(char character) {
    return character == '(' || character == '[' || character == '{';
}

} // namespace

constexpr std::array<std::uint8_t, 256> Scanner::classes = [] {
    std::array<std::uint8_t, 256> table{};
    const auto mark = [&](std::string_view characters, unsigned marks) {
        for (const char character : characters) {
            table[static_cast<unsigned char>(character)] |= static_cast<std::uint8_t>(marks);
        }
    };
    mark(" \t\r\n\f\v", Space | EndsValue);
    mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", Word);
    std::fill(table.begin() + 0x80, table.end(), Word);
    mark("()[]{}\"/", Bracketing);
    mark(",", EndsValue);
    table[0] = Bracketing;
    return table;
}();

char Scanner::skipComments() {
    while (*m_at == '/' && (m_at[1] == '*' || m_at[1] == '/')) {
        const std::string_view rest(m_at + 2, m_end);
        if (m_at[1] == '/') {
            m_at = rest.data() + std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (const std::size_t close = rest.find("*/"); close != std::string_view::npos) {
            m_at = rest.data() + close + 2;
        } else {
            failUnclosed(m_at);
        }
        while (is(*m_at, Space)) {
            ++m_at;
        }
    }
    return *m_at;
}

bool Scanner::takeWord(std::string_view keyword) {
    const bool found = peek() == keyword.front() &&
                       std::string_view(m_at, m_end).starts_with(keyword) &&
                       !is(m_at[keyword.size()], Word);
    m_at += found ? keyword.size() : 0;
    return found;
}

std::uint32_t Scanner::number(std::string_view what) {
    peek();
    std::uint32_t number = 0;
    const auto [last, error] = std::from_chars(m_at, m_end, number);
    if (error != std::errc()) {
        failExpecting(what);
    }
    m_at = last;
    return number;
}

std::string_view Scanner::string() {
    expect('"', "to begin a string");
    const char* first = m_at;
    while (true) {
        const auto* quote = static_cast<const char*>(
            std::memchr(m_at, '"', static_cast<std::size_t>(m_end - m_at)));
        if (quote == nullptr) {
            failUnclosed(first - 1);
        }
        const char* backslashes = quote;
        while (backslashes[-1] == '\\') {
            --backslashes;
        }
        m_at = quote + 1;
        if ((quote - backslashes) % 2 == 0) {
            return {first, quote};
        }
    }
}

void Scanner::skipBrackets() {
    std::array<const char*, maxBracketDepth> open; // Left unset, since this runs very often.
    std::size_t depth = 0;
    open[depth++] = m_at++;
    while (depth != 0) {
        const char* at = m_at;
        while (!is(*at, Bracketing)) {
            ++at;
        }
        m_at = at;
        if (*at == '"') {
            string();
        } else if (*at == '/') {
            skipComments();
            m_at += m_at == at ? 1 : 0;
        } else if (opens(*at)) {
            if (depth == maxBracketDepth) {
                fail(at, fmt::format("brackets nest deeper than the limit of {}", maxBracketDepth));
            }
            open[depth++] = m_at++;
        } else if (*at == partnerOf(*open[--depth])) {
            ++m_at;
        } else if (at == m_end) {
            failUnclosed(open[depth]);
        } else {
            const auto [line, column] = placeOf(open[depth]);
            failExpecting(fmt::format("`{}` to close the `{}` at {}:{}", partnerOf(*open[depth]),
                                      *open[depth], line, column));
        }
    }
}

std::string_view Scanner::value() {
    peek();
    const char* first = m_at;
    while (true) {
        while (!is(*m_at, Bracketing | EndsValue)) {
            ++m_at;
        }
        if (*m_at == '"') {
            string();
        } else if (opens(*m_at)) {
            skipBrackets();
        } else if (*m_at == '/' && m_at[1] != '/' && m_at[1] != '*') {
            ++m_at;
        } else if (m_at == first) {
            failExpecting("a value");
        } else {
            return {first, m_at};
        }
    }
}

void Scanner::skipRestOfValue() {
    while (*m_at == ' ' || *m_at == '\t') {
        Scanner ahead = *this;
        while (*ahead.m_at == ' ' || *ahead.m_at == '\t') {
            ++ahead.m_at;
        }
        const char* part = ahead.m_at;
        // A word may instead begin another instruction on the same line.
        const bool continues = opens(*part) || *part == '"' ||
                               (is(*part, Word) && ahead.word() != "ROOT" && ahead.peek() != '=');
        if (!continues) {
            return;
        }
        value();
    }
}

InputError::Place Scanner::placeOf(const char* where) const {
    const std::string_view before(m_begin, where);
    return placeIn(before, before.size());
}

void Scanner::fail(const char* where, const std::string& cause) const {
    throw InputError(placeOf(where), cause);
}

void Scanner::failExpecting(std::string_view what) {
    peek();
    const char* first = m_at;
    word();
    if (m_at == m_end) {
        fail(m_at, fmt::format("the file is cut off: expected {}", what));
    }
    const std::string_view found(first, std::max(m_at, first + 1));
    fail(first, fmt::format("expected {}, not `{}`", what, oneLine(found, quotedLength)));
}

void Scanner::failUnclosed(const char* opening) const {
    const std::string what = *opening == '"'   ? "string"
                             : *opening == '/' ? "comment"
                                               : fmt::format("`{}`", *opening);
    fail(opening, fmt::format("this {} is never closed; the file may be cut off", what));
}

std::uint64_t numberAfter(std::string_view text, std::string_view mark, std::uint64_t otherwise) {
    if (const std::size_t at = text.find(mark); at != std::string_view::npos) {
        std::from_chars(text.begin() + at + mark.size(), text.end(), otherwise);
    }
    return otherwise;
}

std::vector<std::uint64_t> numberList(std::string_view list, std::uint64_t otherwise) {
    std::vector<std::uint64_t> numbers;
    while (list.find_first_not_of("()[]{} \t\r\n") != std::string_view::npos) {
        const std::string_view item = list.substr(0, list.find(','));
        const std::size_t digits = std::min(item.find_first_of("0123456789"), item.size());
        numbers.push_back(numberAfter(item.substr(digits), "", otherwise));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
    }
    return numbers;
}

std::string unescape(std::string_view escaped) {
    std::string text;
    while (!escaped.empty()) {
        char character = escaped.front();
        escaped.remove_prefix(1);
        if (character == '\\' && !escaped.empty()) {
            const bool isHex = escaped.front() == 'x';
            const std::string_view digits = escaped.substr(isHex ? 1 : 0, isHex ? 2 : 3);
            unsigned code = 0;
            const auto [last, error] =
                std::from_chars(digits.begin(), digits.end(), code, isHex ? 16 : 8);
            const char letter = escaped.front();
            character = error == std::errc() ? static_cast<char>(code)
                        : letter == 'n'      ? '\n'
                        : letter == 'r'      ? '\r'
                        : letter == 't'      ? '\t'
                                             : letter;
            escaped = {error == std::errc() ? last : escaped.begin() + 1, escaped.end()};
        }
        text += character;
    }
    return text;
}

} // namespace fixscope::hlo
