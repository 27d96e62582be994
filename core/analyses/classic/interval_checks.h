#pragma once

#include "core/results/finding.h"

namespace fixscope::intervals {

/// Finds the divisions of an MLIR program whose divisor can only be zero.
extern const Check divisionCheck;

} // namespace fixscope::intervals
