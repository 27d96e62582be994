#pragma once

// StableHLO is HLO in MLIR's syntax, but for three things: an operation may have several results, a
// loop several values, and a region may use values from around it. HLO has tuples for all three. So
// we write the module out as HLO text, as XLA itself does before it compiles one.

#include "core/formats/mlir/module.h"

namespace fixscope::mlir::stablehlo {

/// One line of HLO text.
struct Line {
    std::string text;
    /// What the instruction on it is called in the MLIR file, or a name made from that.
    std::string name = {};
    /// The operation that it was written for.
    OperationId origin = {};
    /// It is that operation, and not a tuple or an element that goes with it.
    bool isWritten = false;
};

/// Whether the module has StableHLO's operations, and no control flow but theirs.
bool isStableHlo(const Module& module);
std::vector<Line> translate(const Module& module);

} // namespace fixscope::mlir::stablehlo
