#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

/// What a course needs: lessons, predictions, the inside of a block, larger steps and scripts.
void addTeaching(Workbench& bench);

// addTeaching() calls each of these.
void addBlockPanel(Workbench& bench);
void addPacing(Workbench& bench);
void addLessons(Workbench& bench);
void addPredicting(Workbench& bench);
void addScripts(Workbench& bench);

} // namespace fixscope
