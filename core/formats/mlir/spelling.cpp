#include "core/formats/mlir/spelling.h"

#include "core/support/text.h"

#include <charconv>
#include <fmt/format.h>

namespace fixscope::mlir {
namespace {

constexpr std::string_view nameBytes =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-";
constexpr std::size_t briefLine = 72;
constexpr std::size_t fullLine = 2000;
constexpr std::size_t briefWord = 32;

/// Removes from the end of `text` any bytes that are in `set`, and returns them.
std::string_view takeLast(std::string_view& text, std::string_view set) {
    const std::string_view taken = text.substr(text.find_last_not_of(set) + 1);
    text.remove_suffix(taken.size());
    return taken;
}

bool takeMark(std::string_view& text, char mark) {
    takeLast(text, " \t\r\n");
    const bool isThere = text.ends_with(mark);
    text.remove_suffix(isThere ? 1 : 0);
    takeLast(text, " \t\r\n");
    return isThere;
}

/// The lexemes that a line shows, without locations.
std::vector<Lexeme> lexemesOfLine(std::string_view text, bool isBrief) {
    std::vector<Lexeme> line;
    Lexer lexer(text);
    std::string brackets;
    // Brackets may close on a later line, and a line that ends with a comma goes on.
    for (Lexeme lexeme = lexer.next(); lexeme.kind != Lexeme::Kind::End; lexeme = lexer.next()) {
        const bool goesOn = line.empty() || !brackets.empty() || line.back().is(",");
        const Lexeme next = lexer.peek();
        const bool opensRegion =
            lexeme.is("{") && (next.startsLine || next.kind == Lexeme::Kind::End);
        if ((lexeme.startsLine && !goesOn) || (brackets.empty() && lexeme.is("}")) || opensRegion) {
            line.resize(line.size() -
                        (opensRegion && !line.empty() && line.back().is("(") ? 1 : 0));
            break;
        }
        if (lexeme.is("loc") && next.is("(")) {
            lexer.next();
            lexer.skipBrackets();
        } else if (isBrief && brackets.empty() && (lexeme.is(":") || lexeme.is("->"))) {
            break;
        } else if (isBrief && lexeme.is("{") && !line.empty() && !line.back().isOneOf("<=")) {
            lexer.skipBrackets();
        } else if (isBrief && lexeme.is(":") && brackets == "(") {
            // These are the types of arguments, or of what a branch passes.
            for (Lexeme type = lexer.peek(); !type.is(")") && type.kind != Lexeme::Kind::End;
                 type = lexer.peek()) {
                if (Lexer rest = lexer;
                    rest.next().is(",") && rest.next().kind == Lexeme::Kind::Value) {
                    break;
                }
                if (lexer.next().isOneOf("([{<")) {
                    lexer.skipBrackets();
                }
            }
        } else {
            brackets += lexeme.opensBracket(text) ? lexeme.text : "";
            brackets.resize(brackets.size() -
                            (lexeme.isOneOf(")]}>") && !brackets.empty() ? 1 : 0));
            line.push_back(lexeme);
        }
    }
    return line;
}

} // namespace

std::vector<ResultGroup> resultGroups(std::string_view file, std::uint32_t offset,
                                      std::uint32_t resultCount) {
    std::vector<ResultGroup> groups;
    std::string_view before = file.substr(0, offset);
    for (std::uint32_t named = 0; named < resultCount; named += groups.back().count) {
        if (!takeMark(before, groups.empty() ? '=' : ',')) {
            return {};
        }
        ResultGroup& group = groups.emplace_back();
        std::string_view word = takeLast(before, nameBytes);
        if (takeMark(before, ':')) {
            std::from_chars(word.begin(), word.end(), group.count);
            word = takeLast(before, nameBytes);
        }
        if (!before.ends_with('%')) {
            return {};
        }
        before.remove_suffix(1);
        group.name = file.substr(before.size(), word.size() + 1);
    }
    std::ranges::reverse(groups);
    return groups;
}

std::string resultName(std::span<const ResultGroup> groups, std::uint32_t position) {
    for (const ResultGroup& group : groups) {
        if (position < group.count) {
            return group.count == 1 ? std::string(group.name)
                                    : fmt::format("{}#{}", group.name, position);
        }
        position -= group.count;
    }
    return {};
}

void addWritten(std::vector<Token>& tokens, std::string_view text, Verbosity verbosity,
                const Resolver& resolve) {
    using enum Lexeme::Kind;
    const bool isBrief = verbosity == Verbosity::Brief;
    text = text.substr(0, 4 * fullLine);
    std::size_t length = 0;
    std::size_t depth = 0;
    bool isInTypes = false;
    for (const Lexeme& lexeme : lexemesOfLine(text, isBrief)) {
        if (length > (isBrief ? briefLine : fullLine)) {
            tokens.push_back({TokenKind::Faint, "…"});
            return;
        }
        depth += lexeme.opensBracket(text) ? 1U : 0U;
        depth -= lexeme.isOneOf(")]}>") && depth > 0 ? 1U : 0U;
        isInTypes = isInTypes || (depth == 0 && lexeme.is(":"));
        const bool isLiteral = lexeme.kind == Number || lexeme.kind == String ||
                               lexeme.is("true") || lexeme.is("false");
        Token token{isInTypes   ? TokenKind::Faint
                    : isLiteral ? TokenKind::Literal
                                : TokenKind::Plain,
                    oneLine(lexeme.text, isBrief ? briefWord : fullLine)};
        if (length == 0) {
            token = {TokenKind::Opcode,
                     oneLine(lexeme.kind == String ? lexeme.text.substr(1, lexeme.text.size() - 2)
                                                   : lexeme.text)};
        } else if (lexeme.kind == Value || lexeme.kind == Block || lexeme.kind == Symbol) {
            token = resolve(lexeme);
        }
        const bool isApart =
            length != 0 && static_cast<unsigned char>(text[lexeme.offset - 1]) <= ' ';
        length += token.text.size() + (isApart ? 1 : 0);
        if (isApart) {
            tokens.push_back({TokenKind::Plain, " "});
        }
        tokens.push_back(std::move(token));
    }
}

} // namespace fixscope::mlir
