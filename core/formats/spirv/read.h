#pragma once

// The two ways in which SPIR-V is stored. The readers throw InputError.

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::spirv {

bool isBinary(std::string_view bytes);
/// Takes either byte order.
std::unique_ptr<Program> readBinary(Input&& input);

bool isAssembly(std::string_view text);
std::unique_ptr<Program> readAssembly(Input&& input);

} // namespace fixscope::spirv
