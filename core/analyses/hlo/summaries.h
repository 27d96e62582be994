#pragma once

#include "core/results/summary.h"

namespace fixscope::hlo_liveness {

/// Tells what is dead, and what that costs.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::hlo_liveness

namespace fixscope::hlo_dataflow {

/// Tells where values meet, and which parts of each loop's state really change.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::hlo_dataflow
