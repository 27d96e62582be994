#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

class EditedTexts;

/// The Source panel, editing, a shader's settings, and folding.
EditedTexts& addSource(Workbench& bench);
/// A text that does not open has no run, and so no Source panel. This offers an editor for it.
void addErrorEditor(Workbench& bench);
/// The command that writes a comment which allows the selected finding.
void addAllowing(Workbench& bench, EditedTexts& texts);

} // namespace fixscope
