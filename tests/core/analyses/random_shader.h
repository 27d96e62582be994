#pragma once

#include <cstdint>
#include <string>

namespace fixscope::test {

/// Assembly for a valid, structured fragment shader that always ends. It has branches, switches,
/// loops, every early exit, calls, records, arrays and subgroup operations, and computes on small
/// integers from the inputs %varying and %flat and the push constant %uniform.
std::string randomShader(std::uint32_t seed);

} // namespace fixscope::test
