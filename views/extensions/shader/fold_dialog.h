#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// Folds the open module in the background, and shows it before and after, side by side.
void showFolding(Workbench& bench, Job& job);

} // namespace fixscope
