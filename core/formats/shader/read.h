#pragma once

// GLSL and HLSL. They are compiled to SPIR-V, unoptimised and with their lines and names.

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::spirv {
class Module;
}

namespace fixscope::shader {

bool recognises(std::string_view text);
/// Throws InputError.
std::unique_ptr<Program> read(Input&& input);
/// Runs the passes of ReadOptions::prepare on a module, if there are any. Throws InputError.
std::unique_ptr<Program> prepared(std::unique_ptr<spirv::Module> module, const Input& input);

} // namespace fixscope::shader
