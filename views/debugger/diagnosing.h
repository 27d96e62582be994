#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// Explains a run that has no fixpoint, or an imported one that fails a check, and plays a cycle.
void addDiagnosing(Workbench& bench);

} // namespace fixscope
