#pragma once

#include "views/debugger/marks_model.h"

namespace fixscope {

/// The commands that set breakpoints, watches, bookmarks and notes, and where those show.
void addMarking(Workbench& bench, MarksModel& model);

} // namespace fixscope
