#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// Opens a folder of shaders: a panel lists its files with their findings, and opens each.
void addShaderFolders(Workbench& bench);

} // namespace fixscope
