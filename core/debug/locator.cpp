#include "core/debug/locator.h"

#include <algorithm>

namespace fixscope {

EdgeId Locator::edgeAt(const Key& key) {
    const Program& program = m_history.program();
    const OperationId from = operationAt(key);
    const OperationId to = m_keys.find(key.scope, key.part.substr(edgeArrow.size()));
    if (!from || !to || !program.operations[from].block || !program.operations[to].block) {
        return {};
    }
    return program.edgeBetween(program.operations[from].block, program.operations[to].block);
}

bool Locator::fits(const Key& key, const Anchor& anchor) const {
    const Trace& trace = m_history.trace();
    return (key.part.empty() || anchor.edge() || trace.partOf(anchor) == key.part) &&
           (key.context.empty() || trace.contexts[anchor.context] == key.context);
}

std::vector<CellId> Locator::cellsAt(const Key& key) {
    std::vector<CellId> cells;
    if (key.part.starts_with(edgeArrow)) {
        if (const EdgeId edge = edgeAt(key); edge && m_history.cellOf(edge)) {
            cells.push_back(m_history.cellOf(edge));
        }
    } else if (const OperationId operation = operationAt(key)) {
        std::ranges::copy_if(
            m_history.cellsOf(operation), std::back_inserter(cells),
            [&](CellId cell) { return fits(key, m_history.trace().cells[cell].anchor); });
    }
    return cells;
}

std::vector<Moment> Locator::visitsAt(const Key& key) {
    const Program& program = m_history.program();
    const Trace& trace = m_history.trace();
    std::vector<Moment> steps;
    const auto collect = [&](auto isWanted) {
        for (Moment step = 1; step <= trace.end(); ++step) {
            if (isWanted(trace.anchorOf(step))) {
                steps.push_back(step);
            }
        }
    };
    const OperationId operation = operationAt(key);
    if (!operation) {
        return steps;
    }
    if (key.part.starts_with(edgeArrow)) {
        const EdgeId edge = edgeAt(key);
        collect([&](const Anchor& task) { return edge && task.edge() == edge && fits(key, task); });
        return steps;
    }
    const Key whole{{}, {}, {}, key.context};
    collect([&](const Anchor& task) {
        return task.operation == operation && !task.edge() &&
               fits(task.part == 0 ? whole : key, task);
    });
    const BlockId block = program.operations[operation].block;
    if (steps.empty() && block && program.hasControlFlow()) {
        collect([&](const Anchor& task) {
            const bool isOfBlock = task.edge() ? program.edges[task.edge()].to == block
                                               : task.operation == program.label(block);
            return isOfBlock && fits(whole, task);
        });
    }
    return steps;
}

std::vector<UpdateId> changesOf(const History& history, CellId cell) {
    std::vector<UpdateId> changes;
    std::ranges::copy_if(history.updatesOf(cell), std::back_inserter(changes),
                         [&](UpdateId id) { return history.trace().updates[id].changed(); });
    return changes;
}

} // namespace fixscope
