#include "core/solver/trace.h"

#include <algorithm>

namespace fixscope {

std::optional<Value> Domain::parse(const Anchor& /*cell*/, std::string_view wanted) {
    for (const Value landmark : landmarks()) {
        if (text(landmark, ValueStyle::printed()) == wanted) {
            return landmark;
        }
    }
    return {};
}

const Phase& Trace::phaseOf(Moment step) const {
    return *(std::ranges::lower_bound(phases, step, {}, &Phase::start) - 1);
}

bool Trace::breaksMonotonicity(const Update& update) const {
    if (!update.changed() || update.step == 0) {
        return false;
    }
    const Domain& domain = *cells[update.cell].domain;
    switch (phaseOf(update.step).kind) {
    case Phase::Kind::Ascending:
        return !domain.lessOrEqual(update.before, update.after);
    case Phase::Kind::Descending:
        return !domain.lessOrEqual(update.after, update.before);
    default:
        return false;
    }
}

std::size_t Trace::bytes() const {
    return cells.size() * (sizeof(CellRecord) + sizeof(Value)) + tasks.size() * sizeof(TaskRecord) +
           visits.size() * sizeof(Visit) + steps.size() * sizeof(StepRecord) +
           updates.size() * sizeof(Update) + (readPool.size() + causePool.size()) * sizeof(CellId) +
           queuedPool.size() * sizeof(TaskId);
}

} // namespace fixscope
