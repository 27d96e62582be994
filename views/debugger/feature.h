#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

class Arranger;

/// Breakpoints, watches, notes, pins, the diagnosis of a run, comparison, and sessions.
void addDebugger(Workbench& bench, Arranger& arranger);

} // namespace fixscope
