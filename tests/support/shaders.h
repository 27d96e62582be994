#pragma once

#include "core/formats/input.h"
#include "tests/support/fixtures.h"

namespace fixscope::test {

/// Assembly for a fragment shader whose `%main` starts at `%entry` and goes on with `body`. It has
/// the usual scalar types, %v2float, %v3float, %true and %false, the constants %0i to %3i and
/// %0f to %3f, and the int inputs %varying and %flat. `functions` follow `%main`.
std::string assembly(std::string_view body, std::string_view globals = {},
                     std::string_view decorations = {}, std::string_view functions = {});

/// The binary form of a SPIR-V module that was read from anything.
std::string binaryOf(const Program& program);

/// `LINE:COLUMN: cause` for input that is refused, and otherwise nothing.
std::string refusal(Input input);

/// Whether this build can compile GLSL and HLSL.
bool hasGlslang();

/// Whether SPIRV-Tools takes the module for valid. If not, the reason is printed.
bool validates(const std::string& module);

} // namespace fixscope::test
