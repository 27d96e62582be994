#pragma once

#include "core/formats/spirv/module.h"

namespace fixscope::spirv {

/// Returns the module without the source text that its debug information embeds. Names, file names
/// and lines stay.
std::vector<Word> withoutSourceText(const Module& module);

} // namespace fixscope::spirv
