#pragma once

#include "core/formats/spirv/module.h"

namespace fixscope::spirv {

/// The module with each load of a local variable replaced by the value that was stored, or by a
/// phi of several. Only a variable that is loaded and stored whole is promoted. Its stores stay,
/// and with them its debug information. SPIRV-Tools' own pass for this loses stores in some loops.
std::vector<Word> promoteVariables(const Module& module);

} // namespace fixscope::spirv
