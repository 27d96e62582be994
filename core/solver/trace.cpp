#include "core/solver/trace.h"

namespace fixscope {

std::size_t Trace::bytes() const {
    return cells.size() * (sizeof(CellRecord) + sizeof(Value)) + tasks.size() * sizeof(TaskRecord) +
           visits.size() * sizeof(Visit) + steps.size() * sizeof(StepRecord) +
           updates.size() * sizeof(Update) + (readPool.size() + causePool.size()) * sizeof(CellId) +
           queuedPool.size() * sizeof(TaskId);
}

} // namespace fixscope
