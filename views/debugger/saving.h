#pragma once

#include "views/debugger/comparing.h"
#include "views/debugger/marks_model.h"

namespace fixscope {

/// Saving a session, asking before work is dropped, and offering it back after a crash.
void addSaving(Workbench& bench, MarksModel& model, Comparing& comparing);

} // namespace fixscope
