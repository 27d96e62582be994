// Bril's text form. It has no keywords: what a word means depends on where it stands.

#include "core/support/text.h"
#include "core/formats/bril/syntax.h"

#include <charconv>
#include <fmt/format.h>

namespace fixscope::bril {
namespace {

bool isNameByte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '%' || byte == '.' ||
           static_cast<unsigned char>(byte) >= 0x80;
}

/// A position in the text, which always rests on something other than a blank or a comment.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_text(text) { advance(0); }

    bool atEnd() const { return m_offset == m_text.size(); }
    std::string_view rest() const { return m_text.substr(m_offset); }
    char peek() const { return atEnd() ? '\0' : m_text[m_offset]; }
    InputError::Place place() const { return {m_line, m_offset - m_lineStart + 1}; }
    std::string_view peekName() const {
        std::size_t end = m_offset;
        while (end < m_text.size() && isNameByte(m_text[end]) && !isNoBreakSpace(end)) {
            ++end;
        }
        return m_text.substr(m_offset, end - m_offset);
    }

    bool accept(char byte) {
        const bool matches = peek() == byte;
        if (matches) {
            advance(1);
        }
        return matches;
    }
    void expect(char byte) {
        if (!accept(byte)) {
            fail(fmt::format("`{}`", byte));
        }
    }
    std::string_view name(std::string_view what) {
        const std::string_view found = peekName();
        if (found.empty() || found.front() == '.' || std::isdigit(found.front() & 0xFF) != 0) {
            fail(what);
        }
        advance(found.size());
        return found;
    }
    /// The name after the sigil that is next, which may start with a digit.
    std::string_view nameAfterSigil() {
        ++m_offset;
        const std::string_view found = peekName();
        if (found.empty()) {
            fail("a name");
        }
        advance(found.size());
        return found;
    }

    void advance(std::size_t count) {
        bool isInComment = false;
        for (m_offset += count; !atEnd(); ++m_offset) {
            const char byte = m_text[m_offset];
            if (byte == '\n' || (byte == '\r' && !rest().starts_with("\r\n"))) {
                isInComment = false;
                ++m_line;
                m_lineStart = m_offset + 1;
            } else if (byte == '#') {
                isInComment = true;
            } else if (isNoBreakSpace(m_offset)) {
                ++m_offset;
            } else if (!isInComment && std::isspace(byte & 0xFF) == 0) {
                break;
            }
        }
    }

    [[noreturn]] void fail(std::string_view expected) const {
        const std::string_view word = peekName().empty() ? rest().substr(0, 1) : peekName();
        throw InputError(
            place(),
            fmt::format("expected {}, but {}", expected,
                        atEnd() ? "the file ends" : fmt::format("found `{}`", oneLine(word, 40))));
    }

private:
    /// Code that was copied from slides or a web page is indented with these.
    bool isNoBreakSpace(std::size_t offset) const {
        return m_text[offset] == '\xC2' && m_text.substr(offset).starts_with("\xC2\xA0");
    }

    std::string_view m_text;
    std::size_t m_offset = 0;
    std::size_t m_line = 1;
    std::size_t m_lineStart = 0;
};

class TextParser {
public:
    explicit TextParser(std::string text) : m_scanner(m_syntax.keep(std::move(text))) {}

    Syntax parse() && {
        while (!m_scanner.atEnd()) {
            if (m_scanner.peekName() == "from") {
                skipImport();
            } else {
                parseFunction();
            }
        }
        return std::move(m_syntax);
    }

private:
    /// `from "file" import @a, @b as @c;` only brings functions, whose bodies we do not need.
    void skipImport() {
        m_scanner.name("`from`");
        const std::size_t close = m_scanner.rest().find_first_of("\"\n", 1);
        if (m_scanner.peek() != '"' || close == std::string_view::npos ||
            m_scanner.rest()[close] != '"') {
            m_scanner.fail("a file name in quotes");
        }
        m_scanner.advance(close + 1);
        while (!m_scanner.accept(';')) {
            if (!m_scanner.accept(',') && !m_scanner.accept('@')) {
                m_scanner.name("`;`");
            }
        }
    }

    void parseFunction() {
        auto& statements = m_syntax.statements;
        if (m_scanner.peek() != '@') {
            m_scanner.fail("a function, such as `@main {`");
        }
        FunctionSyntax function;
        function.head =
            statements.add({Opcode::Function, m_scanner.place(), m_scanner.nameAfterSigil()});
        function.parameters.first = statements.size();
        if (m_scanner.accept('(') && !m_scanner.accept(')')) {
            do {
                Statement parameter{Opcode::Parameter, m_scanner.place(),
                                    m_scanner.name("a parameter")};
                m_scanner.expect(':');
                parameter.type = parseType();
                statements.add(parameter);
            } while (m_scanner.accept(','));
            m_scanner.expect(')');
        }
        if (m_scanner.accept(':')) {
            statements[function.head].type = parseType();
        }
        function.parameters.last = function.body.first = statements.size();
        m_scanner.expect('{');
        while (!m_scanner.accept('}')) {
            if (m_scanner.peek() == '.') {
                statements.add({Opcode::Label, m_scanner.place(), m_scanner.nameAfterSigil()});
                m_scanner.expect(':');
            } else {
                parseInstruction();
            }
        }
        function.body.last = statements.size();
        m_syntax.functions.push_back(function);
    }

    std::string_view parseType() {
        const std::string_view outer = m_scanner.name("a type");
        if (m_scanner.peek() != '<') {
            return outer;
        }
        std::string type(outer);
        std::size_t depth = 0;
        while (m_scanner.accept('<')) {
            if (++depth > deepestType) {
                throw InputError(m_scanner.place(),
                                 fmt::format("a type is nested over {} deep", deepestType));
            }
            (type += '<') += m_scanner.name("a type");
        }
        for (; depth > 0; --depth) {
            m_scanner.expect('>');
            type += '>';
        }
        return m_syntax.keep(std::move(type));
    }

    void parseInstruction() {
        Statement instruction{Opcode::Unknown, m_scanner.place()};
        instruction.operation = m_scanner.name("an instruction, a label or `}`");
        if (m_scanner.peek() == ':' || m_scanner.peek() == '=') {
            instruction.name = instruction.operation;
            instruction.type = m_scanner.accept(':') ? parseType() : "";
            m_scanner.expect('=');
            instruction.operation = m_scanner.name("an operation");
        }
        if (instruction.operation == "const") {
            instruction.literal =
                m_scanner.peek() == '\'' ? parseCharacter() : parseLiteral(instruction.type);
        }
        while (!m_scanner.accept(';')) {
            using enum Mention::Kind;
            const char sigil = m_scanner.peek();
            if (sigil == '.' || sigil == '@') {
                m_syntax.mentionPool.push_back(
                    {sigil == '.' ? Label : Function, m_scanner.nameAfterSigil()});
            } else if (std::isdigit(sigil & 0xFF) != 0 || sigil == '-') {
                m_scanner.fail("a variable (only `const` takes a literal)");
            } else {
                m_syntax.mentionPool.push_back({Variable, m_scanner.name("`;`")});
            }
            if (m_scanner.peek() == ':' || m_scanner.peek() == '=') {
                throw InputError(instruction.place, "this instruction does not end with `;`");
            }
        }
        m_syntax.addInstruction(instruction);
    }

    Constant parseCharacter() {
        const std::string_view rest = m_scanner.rest();
        const std::size_t close = rest.find('\'', 2);
        std::string_view inner = close == std::string_view::npos ? "" : rest.substr(1, close - 1);
        if (inner.size() == 2 && inner[0] == '\\' &&
            escapeLetters.find(inner[1]) != std::string_view::npos) {
            inner = escapedCharacters.substr(escapeLetters.find(inner[1]), 1);
        }
        const auto character = Constant::ofChar(inner);
        if (!character) {
            m_scanner.fail("one character between quotes");
        }
        m_scanner.advance(close + 1);
        return *character;
    }

    Constant parseLiteral(std::string_view type) {
        const std::string_view rest = m_scanner.rest();
        const std::string_view word = rest.substr(0, rest.find_first_of("; \t\r\n#\xC2"));
        const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
        const auto reads = [&](auto& number) {
            const char* end = digits.data() + digits.size();
            const auto [last, error] = std::from_chars(digits.data(), end, number);
            return error == std::errc() && last == end;
        };
        const bool isWhole = digits.find_first_not_of("-0123456789") == std::string_view::npos;
        Constant literal;
        if (word == "true" || word == "false") {
            literal = Constant::ofBool(word == "true");
        } else if (word == "nullptr") {
            literal = {Constant::Type::Pointer, 0};
        } else if (std::int64_t whole = 0; reads(whole)) {
            literal = Constant::ofInt(whole);
        } else if (double real = 0; (!isWhole || type == "float") && reads(real)) {
            literal = Constant::ofFloat(real);
        } else {
            m_scanner.fail(isWhole && !word.empty() ? "an integer of at most 64 bits"
                                                    : "a literal");
        }
        m_scanner.advance(word.size());
        return literal;
    }

    Syntax m_syntax;
    Scanner m_scanner;
};

} // namespace

bool looksLikeText(std::string_view bytes) {
    Scanner scanner(bytes);
    const bool isFunction = scanner.accept('@');
    const std::string_view word = scanner.peekName();
    scanner.advance(word.size());
    // A global of LLVM IR also starts with `@name`, but `=` follows.
    return isFunction ? !word.empty() && scanner.peek() != '='
                      : word == "from" && scanner.peek() == '"';
}

Syntax parseText(std::string text) {
    return TextParser(std::move(text)).parse();
}

} // namespace fixscope::bril
