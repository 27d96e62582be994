#pragma once

// The user's own compilers, which are found on the PATH.

#include "core/formats/shader/job.h"

#include <array>
#include <optional>

namespace fixscope::shader {

/// The names that `--compiler` and fixscope.toml take. The first is our own glslang.
inline constexpr std::array<std::string_view, 6> compilerNames{"built-in", "glslang", "glslc",
                                                               "dxc",      "slangc",  "naga"};

/// Compiles with one of compilerNames, other than the first. The options must give the language,
/// and the stage unless that is WGSL. Returns none if the compiler is not installed.
std::optional<Outcome> compileWith(std::string_view compiler, const Input& input);

} // namespace fixscope::shader
