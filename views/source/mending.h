#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// A text that does not open has no run, and so no Source panel. This offers an editor for it.
void addMending(Workbench& bench);

} // namespace fixscope
