#include "core/debug/strides.h"

namespace fixscope {

std::vector<Moment> findRoundEnds(const Trace& trace) {
    std::vector<Moment> ends{0};
    Table<TaskId, Moment> lastRun(trace.tasks.size(), 0);
    for (Moment step = 1; step <= trace.end(); ++step) {
        const Moment earlier = std::exchange(lastRun[trace.visits[step - 1].task], step);
        if (earlier > ends.back() || trace.phaseOf(step).start > ends.back()) {
            ends.push_back(step - 1);
        }
    }
    if (trace.end() > 0) {
        ends.push_back(trace.end());
    }
    return ends;
}

Moment nextBlockBoundary(const Program& program, const Trace& trace, Moment from, bool isForward) {
    // Following an edge is the first thing that happens in the block that it leads to.
    const auto blockOf = [&](Moment step) {
        const Anchor& anchor = trace.anchorOf(step);
        return anchor.edge() ? program.edges[anchor.edge()].to
                             : program.operations[anchor.operation].block;
    };
    const Moment last = isForward ? trace.end() : 0;
    for (Moment moment = from; moment != last;) {
        moment = isForward ? moment + 1 : moment - 1;
        if (moment != last && blockOf(moment) != blockOf(moment + 1)) {
            return moment;
        }
    }
    return last;
}

} // namespace fixscope
