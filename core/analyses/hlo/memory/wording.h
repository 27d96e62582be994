#pragma once

// How the summary, the findings and Why name things for the author of the source.

#include "core/analyses/hlo/memory/usage.h"

namespace fixscope::hlo_memory {

std::string sizeText(std::uint64_t bytes);
/// "`dot.5`", or for an argument "`params['w']`".
std::string quotedName(const hlo::Module& module, OperationId operation);
/// " on line 7" for `preposition` "on", or nothing if the line is not known.
std::string lineText(const hlo::Module& module, OperationId operation,
                     std::string_view preposition);
/// "the forward scan", "the loop on line 3" or "the loop `while.2`".
std::string loopText(const hlo::Module& module, OperationId loop);
/// "a", "a and b", "a, b, c and 4 more".
std::string listText(const std::vector<std::string>& items);
/// The argument that a parameter of the entry is a leaf of: "params" for `params['w']`.
std::string_view wholeArgument(const hlo::Module& module, OperationId parameter);
/// "the backward scan", "the forward pass" and the like, or nothing.
std::string regionText(const ValueTable& values, OperationId operation);
std::string capitalised(std::string text);

} // namespace fixscope::hlo_memory
