#pragma once

#include "core/formats/mlir/module.h"

#include <memory>

namespace fixscope::mlir::stablehlo {

/// The result is an hlo::Module, so all of HLO's analyses apply to it. It has the names, the lines
/// and the text of the MLIR file. Throws InputError.
std::unique_ptr<Program> asHlo(std::unique_ptr<Module> source);

} // namespace fixscope::mlir::stablehlo
