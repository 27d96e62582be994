#pragma once

#include "core/results/summary.h"

namespace fixscope {

/// Fills in what an analysis has left empty: a headline from its findings or its states, counts by
/// state, and a table of its facts. `check` may be null.
void completeSummary(const History& history, const Check* check, Summary& summary);

} // namespace fixscope
