#pragma once

#include "core/formats/input.h"
#include "core/formats/spirv/module.h"

namespace fixscope::shader {

/// The module after spirv-opt's `passes`, or the same one if there are none. Throws InputError.
std::unique_ptr<Program> prepared(std::unique_ptr<spirv::Module> module, const Input& input);

} // namespace fixscope::shader
