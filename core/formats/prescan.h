#pragma once

// Looks at text before it is handed to the parser of LLVM or MLIR.

#include <cstddef>
#include <string_view>

namespace fixscope {

/// Real modules nest their brackets some tens deep.
constexpr std::size_t maxBracketDepth = 1000;

// `comment` is what starts a comment that runs to the end of its line.

/// The text from its first byte that is neither blank nor in a comment.
std::string_view afterComments(std::string_view text, std::string_view comment);
/// Guards a parser that recurses on brackets. Throws InputError at the first that lies too deep.
void checkNesting(std::string_view text, std::string_view comment);

} // namespace fixscope
