#pragma once

#include <string>

namespace fixscope::test {

/// The assembly of a fragment shader that a seed picks. Its control flow is any graph at all, with
/// irreducible loops, wide joins and blocks that nothing reaches.
std::string drawShader(unsigned seed);

/// A loop in which %k stays 1, %i varies, and %reset is never reached.
extern const char* const optimisticLoop;

} // namespace fixscope::test
