#pragma once

#include "core/results/summary.h"

namespace fixscope::hlo_memory {

/// Tells what is alive at the peak, and which lines made it.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::hlo_memory
