#pragma once

#include "views/debugger/comparing.h"
#include "views/debugger/marks_model.h"

namespace fixscope {

/// What-if: pinning a fact, seeing what that changes, and undoing it.
void addPinning(Workbench& bench, MarksModel& model, Comparing& comparing);

} // namespace fixscope
