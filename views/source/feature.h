#pragma once

#include "views/shell/workbench.h"
#include "views/source/settings_form.h"

namespace fixscope {

class EditedTexts;

/// The Source panel, and editing.
EditedTexts& addSource(Workbench& bench, SettingsFormMaker makeForm);
/// A text that does not open has no run, and so no Source panel. This offers an editor for it.
void addErrorEditor(Workbench& bench, SettingsFormMaker makeForm);
/// The command that writes a comment which allows the selected finding.
void addAllowing(Workbench& bench, EditedTexts& texts);

} // namespace fixscope
