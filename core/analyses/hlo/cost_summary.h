#pragma once

#include "core/formats/hlo/costs.h"
#include "core/results/summary.h"

namespace fixscope::hlo {

/// Adds what every summary of HLO has: the figures for arithmetic, copies and collectives, the
/// table of instructions, and their measures. Returns the arithmetic of a whole run.
std::uint64_t addCosts(const Module& module, const Costs& costs, Summary& summary);

/// The bytes that an instruction writes over all its runs. One inside a kernel writes none.
std::uint64_t bytesWritten(const Module& module, const Costs& costs, OperationId operation);

/// A shape without its layout, short enough for a table.
std::string shapeText(const Module& module, PositionId position);

} // namespace fixscope::hlo
