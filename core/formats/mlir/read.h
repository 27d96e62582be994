#pragma once

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::mlir {

/// Recognises both text and bytecode.
bool recognises(std::string_view bytes);
std::unique_ptr<Program> read(Input&& input);

} // namespace fixscope::mlir
