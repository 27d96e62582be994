#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// The Source panel, editing, a shader's settings, and folding.
void addSource(Workbench& bench);

} // namespace fixscope
