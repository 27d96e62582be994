#pragma once

#include "views/shell/workbench.h"
#include "views/source/settings_form.h"

namespace fixscope {

SettingsForm* makeShaderSettings();
/// Folding, the blocks that specialization switches off, and folders of shaders.
void addShaders(Workbench& bench);

} // namespace fixscope
