#pragma once

// MLIR's parser keeps neither the names of values nor the text of operations, so both are read back
// from the file.

#include "core/formats/mlir/lexer.h"
#include "core/ir/program.h"

#include <functional>

namespace fixscope::mlir {

/// `%name:count`, to the left of an operation's `=`.
struct ResultGroup {
    std::string_view name;
    std::uint32_t count = 1;
};

/// For the operation whose name is at `offset`. It is empty where the text names no results.
std::vector<ResultGroup> resultGroups(std::string_view file, std::uint32_t offset,
                                      std::uint32_t resultCount);
/// As a use writes it: `%x` or `%x#1`. It is empty if the groups do not reach that far.
std::string resultName(std::span<const ResultGroup> groups, std::uint32_t position);

/// Gives the token for a value, a block or a symbol that an operation mentions.
using Resolver = std::function<Token(const Lexeme& name)>;

/// Adds the operation that `text` starts with as it is written, from its name to the end of its
/// line or its first region. A brief line leaves out types and dictionaries.
void addWritten(std::vector<Token>& tokens, std::string_view text, Verbosity verbosity,
                const Resolver& resolve);

} // namespace fixscope::mlir
