#pragma once

#include "core/results/summary.h"

namespace fixscope::divergence {

/// Where a shader's time goes: its branches, its accesses, its functions and its pressure.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::divergence
