#pragma once

// Some sources compile only with a few lines added. These say what to add, and take it out of the
// module again.

#include "core/formats/shader/dialect.h"

#include <cstdint>
#include <string>
#include <vector>

namespace fixscope::shader {

/// Declares those of Shadertoy's inputs that the text uses and does not declare itself.
std::string shadertoyInputs(const Dialect& dialect);
/// A `main` that calls `mainImage`, and counts as being on the line where that is defined.
std::string shadertoyMain(std::string_view text);

/// Stands in for HLSL's NonUniformResourceIndex, which glslang lacks.
std::string nonUniformFunctions();
/// Decorates as NonUniform what such a call gives, and what is reached from that. The calls become
/// their arguments, unless the function `isUsersOwn`.
std::vector<std::uint32_t> lowerNonUniform(std::vector<std::uint32_t> module, bool isUsersOwn);

/// For a chunk that was compiled with an empty `main`: removes that and exports every other
/// function, so that each is analysed as if it could be called with anything. Empty if there is
/// none.
std::vector<std::uint32_t> asLibrary(std::vector<std::uint32_t> module);

} // namespace fixscope::shader
