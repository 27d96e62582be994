#include "core/analyses/ccp/switched_off.h"

#include <algorithm>

namespace fixscope {

std::vector<bool> switchedOffBlocks(const History& history) {
    const Trace& trace = history.trace();
    const auto awaitsEdges = [](const CellRecord& cell) {
        return cell.initialRule->role == Rule::Role::AwaitsEdges;
    };
    const auto sample = std::ranges::find_if(trace.cells, awaitsEdges);
    if (!trace.converged || sample == trace.cells.end()) {
        return {};
    }
    std::vector<bool> isOff(history.program().blocks.size());
    for (const BlockId block : history.program().blocks.ids()) {
        bool hasCell = false;
        bool isReached = false;
        for (const CellId cell : history.cellsOf(history.program().label(block))) {
            if (trace.cells[cell].domain == sample->domain) {
                hasCell = true;
                isReached |= trace.finalValues[cell] != sample->initial;
            }
        }
        // A block that nothing leads to is not switched off by any constant.
        const bool isEntry =
            block ==
            history.program().functions[history.program().blocks[block].function].blocks.front();
        isOff[block.value] =
            hasCell && !isReached && (isEntry || !history.program().predecessors[block].empty());
    }
    return std::ranges::count(isOff, true) == 0 ? std::vector<bool>() : isOff;
}

} // namespace fixscope
