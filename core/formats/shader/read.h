#pragma once

// GLSL and HLSL. They are compiled to SPIR-V, unoptimised and with their lines and names.

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::shader {

bool recognises(std::string_view text);
/// Throws InputError.
std::unique_ptr<Program> read(Input&& input);

} // namespace fixscope::shader
