#pragma once

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::bril {

/// Bril as text or as JSON.
bool recognises(std::string_view bytes);
/// Throws InputError.
std::unique_ptr<Program> read(Input&& input);

} // namespace fixscope::bril
