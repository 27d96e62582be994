#include "core/formats/mlir/plugin/statements.h"

#include <array>

namespace fixscope::mlir {
namespace {

using LexemeKind = Lexeme::Kind;

std::size_t indentationAt(std::string_view text, std::size_t offset) {
    const std::size_t line = text.find_last_of("\r\n", offset) + 1;
    return text.find_first_not_of(" \t", line) - line;
}

/// As a line such as `cond {` does, which goes on with the operation above it.
bool lineEndsWithBrace(Lexeme last, Lexer rest) {
    for (Lexeme next = rest.next(); next.kind != LexemeKind::End && !next.startsLine;
         next = rest.next()) {
        last = next;
    }
    return last.is("{");
}

bool isLabel(Lexer rest) {
    if (rest.peek().is("(")) {
        rest.next();
        rest.skipBrackets();
    }
    return rest.next().is(":");
}

bool isBuiltinType(std::string_view word) {
    constexpr auto names = std::to_array<std::string_view>(
        {"tensor", "memref", "vector", "tuple", "complex", "index", "none", "bf16", "tf32"});
    const std::string_view letters = word.substr(0, word.find_first_of("0123456789"));
    const std::string_view rest = word.substr(letters.size());
    const bool isInteger = (letters == "i" || letters == "si" || letters == "ui") &&
                           !rest.empty() &&
                           rest.find_first_not_of("0123456789") == std::string_view::npos;
    const bool isFloat =
        letters == "f" && (rest == "16" || rest == "32" || rest == "64" || rest.starts_with("8E"));
    return isInteger || isFloat || std::ranges::count(names, word) != 0;
}

} // namespace

bool beginsResults(const Lexeme& value, Lexer rest) {
    Lexeme lexeme = value;
    while (lexeme.kind == LexemeKind::Value) {
        lexeme = rest.next();
        if (lexeme.is(":") && rest.next().kind == LexemeKind::Number) {
            lexeme = rest.next();
        }
        if (!lexeme.is(",")) {
            break;
        }
        lexeme = rest.next();
    }
    const Lexeme name = rest.next();
    return lexeme.is("=") &&
           (name.isQualified() || (name.kind == LexemeKind::Word && value.startsLine));
}

bool opensRegion(const Lexeme& brace, Lexer rest) {
    const Lexeme first = rest.next();
    const Lexeme second = rest.peek();
    switch (first.kind) {
    case LexemeKind::Block:
        return true;
    case LexemeKind::Value:
        return beginsResults(first, rest);
    case LexemeKind::String:
        return second.is("(");
    case LexemeKind::Word:
        // A printer leaves no blank inside the braces of a dictionary, as in `{my.flag}`.
        return first.offset != brace.end() && !second.isOneOf("=,") &&
               (first.isQualified() || first.is("return") || (first.startsLine && !second.is(":")));
    default:
        return first.is("}") && first.startsLine;
    }
}

bool beginsStatement(std::string_view text, std::uint32_t start, const Lexeme& previous,
                     const Lexeme& lexeme, Lexer rest) {
    if (previous.isOneOf(",:=") || previous.is("->")) {
        return false;
    }
    switch (lexeme.kind) {
    case LexemeKind::Value:
        return beginsResults(lexeme, rest);
    case LexemeKind::Block:
        return lexeme.startsLine && isLabel(rest);
    case LexemeKind::Alias:
        return lexeme.startsLine && rest.next().is("=");
    case LexemeKind::String:
        return lexeme.isQualified() && rest.next().is("(") && !previous.is("wraps");
    case LexemeKind::Word:
        break;
    default:
        return false;
    }
    if (!lexeme.startsLine) {
        return lexeme.is("return") || lexeme.text.ends_with(".return") ||
               lexeme.text.ends_with(".yield");
    }
    if (lexeme.isQualified() || lexeme.is("module") || lexeme.is("return")) {
        return true;
    }
    return !lexeme.is("loc") && !lineEndsWithBrace(lexeme, rest) &&
           indentationAt(text, lexeme.offset) <= indentationAt(text, start);
}

std::string_view takeType(std::string_view text, Lexer& rest) {
    const Lexeme first = rest.peek();
    if (!first.text.starts_with('!') &&
        (first.kind != LexemeKind::Word || !isBuiltinType(first.text))) {
        return {};
    }
    Lexeme last = rest.next();
    if (const Lexeme next = rest.peek(); next.is("<") && next.offset == last.end()) {
        rest.next();
        last = rest.skipBrackets();
    }
    return text.substr(first.offset, last.end() - first.offset);
}

std::vector<std::string_view> takeTypes(std::string_view text, Lexer rest) {
    if (rest.peek().is("(")) {
        rest.next();
    }
    std::vector<std::string_view> types;
    do {
        types.push_back(takeType(text, rest));
        if (types.back().empty()) {
            return {};
        }
    } while (rest.next().is(","));
    return types;
}

} // namespace fixscope::mlir
