#pragma once

#include <string>

namespace fixscope::test {

/// A scheduled gradient of a scan of 8 turns, in the form in which JAX compiles one. The forward
/// scan stacks the `exp` of line 7, 32 MiB in all, and its own carry, 8 MiB. With `isCheckpointed`
/// it stacks only the carry. The weights, 1 MiB, are returned updated.
std::string scanGradient(bool isCheckpointed = false, bool donates = false);

} // namespace fixscope::test
