#pragma once

#include <cstddef>
#include <string_view>

namespace fixscope {

/// Real modules nest their brackets some tens deep.
constexpr std::size_t maxBracketDepth = 1000;

/// Guards a parser that recurses on brackets, as those of LLVM and MLIR do. Throws InputError at
/// the first that lies too deep. `comment` is what starts a comment that runs to the line's end.
void checkNesting(std::string_view text, std::string_view comment);

} // namespace fixscope
