#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// A task that read a cell at its last visit, and was neither run nor queued after the cell
/// changed. What it concluded may be stale: the classic fault of a hand-written worklist.
struct MissedWakeup {
    Moment readAt = 0;
    UpdateId change;
};

/// One for each such task, the earliest change first. Trace::settledTasks are excused. Only a
/// change in the phase of the read counts, and none in a sweep.
std::vector<MissedWakeup> findMissedWakeups(const History& history);

} // namespace fixscope
