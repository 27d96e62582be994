#pragma once

#include "core/results/summary.h"

namespace fixscope::live_variables {

/// Which assignments are dead, and where each function keeps the most variables live.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::live_variables
