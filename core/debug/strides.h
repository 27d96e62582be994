#pragma once

// Steps taken in larger strides: a round, or a block.

#include "core/solver/trace.h"

namespace fixscope {

/// The moments at which rounds end, from 0 to the end of the run. A round ends with its phase, or
/// just before some task runs a second time in it. For a round robin that is one pass.
std::vector<Moment> findRoundEnds(const Trace& trace);

/// The nearest moment in one direction at which the solver is about to turn to another block, or
/// else that end of the run.
Moment nextBlockBoundary(const Program& program, const Trace& trace, Moment from, bool isForward);

} // namespace fixscope
