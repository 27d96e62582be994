#pragma once

// StableHLO's types, operations and attributes in HLO's words.

#include "core/formats/mlir/module.h"

namespace fixscope::mlir::stablehlo {

/// "f32[8,16]" for `tensor<8x16xf32>`. A type that HLO lacks is opaque.
std::string shapeOf(std::string_view type);
/// An operation that HLO lacks keeps a name that HLO's reader does not know, and so may do
/// anything.
std::string opcodeOf(std::string_view operation);
/// Those that analyses read, each after a comma. It leaves out the computations that are called.
std::string attributesOf(const Module& module, OperationId operation);
/// What a constant has between `dense<` and `>` if that is a single number. Otherwise it is empty.
std::string_view splatOf(const Module& module, OperationId constant);
/// The first line of the HLO module, which says what the entry function's results may overwrite.
std::string headerOf(const Module& module, FunctionId entry);

} // namespace fixscope::mlir::stablehlo
