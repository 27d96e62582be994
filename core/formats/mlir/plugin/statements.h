#pragma once

// Where operations and regions begin, in syntax that we have no grammar for. Nothing in MLIR's text
// marks the end of an operation, so these rules go by how printers lay operations out.

#include "core/formats/mlir/lexer.h"

#include <vector>

namespace fixscope::mlir {

// In each of these, `rest` stands just after the lexeme that is asked about.

/// Whether a value is the first of the results in `%a, %b:2 = name`.
bool beginsResults(const Lexeme& value, Lexer rest);
/// Whether a `{` opens a region, and not a dictionary of attributes or a list.
bool opensRegion(const Lexeme& brace, Lexer rest);
/// Whether a lexeme outside all brackets begins the next operation, label or alias. `previous` is
/// the lexeme before it, and the operation so far began at the offset `start` in `text`.
bool beginsStatement(std::string_view text, std::uint32_t start, const Lexeme& previous,
                     const Lexeme& lexeme, Lexer rest);

/// Reads a builtin type, an alias or a dialect's type. If none is next, it reads nothing and the
/// result is empty.
std::string_view takeType(std::string_view text, Lexer& rest);
/// Reads `A, B` or `(A, B)`. The result is empty unless all are types.
std::vector<std::string_view> takeTypes(std::string_view text, Lexer rest);

} // namespace fixscope::mlir
