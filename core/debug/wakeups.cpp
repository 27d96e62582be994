#include "core/debug/wakeups.h"

#include <algorithm>

namespace fixscope {
namespace {

UpdateId firstChangeAfter(const History& history, CellId cell, Moment step) {
    const auto later = history.updatesOf(cell).subspan(
        history.updatesBefore(cell, history.horizonAt(step)).size());
    const auto found = std::ranges::find_if(
        later, [&](UpdateId update) { return history.trace().updates[update].changed(); });
    return found == later.end() ? UpdateId() : *found;
}

} // namespace

std::vector<MissedWakeup> findMissedWakeups(const History& history) {
    const Trace& trace = history.trace();
    Table<TaskId, Moment> lastVisit(trace.tasks.size(), 0);
    for (Moment step = 1; step <= trace.visits.size(); ++step) {
        lastVisit[trace.visits[step - 1].task] = step <= trace.end() ? step : 0;
    }
    for (const TaskId task : trace.settledTasks) {
        lastVisit[task] = 0;
    }
    std::vector<MissedWakeup> missed;
    for (const Moment step : lastVisit) {
        if (step == 0 || trace.phaseOf(step).kind == Phase::Kind::Sweep) {
            continue;
        }
        UpdateId earliest;
        for (const CellId cell : trace.readsOf(step)) {
            earliest = std::min(earliest, firstChangeAfter(history, cell, step));
        }
        if (earliest && &trace.phaseOf(trace.updates[earliest].step) == &trace.phaseOf(step)) {
            missed.push_back({step, earliest});
        }
    }
    std::ranges::stable_sort(missed, {}, &MissedWakeup::change);
    return missed;
}

} // namespace fixscope
