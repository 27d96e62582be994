#pragma once

#include "core/analyses/hlo/memory/usage.h"
#include "core/results/chart.h"

namespace fixscope::hlo_memory {

/// The stays of one memory space over the schedule. The first grouping is by source line, or in a
/// module that has no lines, by instruction.
Chart chartOf(const Usage& usage, std::uint32_t memorySpace);

} // namespace fixscope::hlo_memory
