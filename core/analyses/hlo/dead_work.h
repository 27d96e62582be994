#pragma once

#include "core/formats/hlo/costs.h"
#include "core/results/finding.h"

namespace fixscope::hlo_liveness {

/// Reads the fixpoint through the tones of its states, which a run that was saved has too.
class DeadPositions {
public:
    explicit DeadPositions(const History& history)
        : module(history.program().require<hlo::Module>()), m_history(history) {}

    /// None where a trace from elsewhere has no cell for each position.
    CellId cell(hlo::PositionId position) const {
        const OperationId operation = module.positions[position].operation;
        const auto cells = m_history.cellsOf(operation);
        return cells.size() == module.positionsOf(operation).size()
                   ? cells[position.value - module.top(operation).value]
                   : CellId();
    }
    bool contains(hlo::PositionId position) const {
        const Trace& trace = m_history.trace();
        const CellId fact = cell(position);
        return fact && trace.state(fact, trace.finalValues[fact]).tone == Tone::Absent;
    }
    bool contains(OperationId operation) const {
        return module.operations[operation].hasResult && contains(module.top(operation));
    }
    /// Whether it would take time, if it ran. A caller's time is that of its callees.
    bool isWork(OperationId operation) const {
        return !isFree(module, operation) && !module.isControlFlow(operation);
    }
    /// The dead positions that would have needed it.
    std::vector<Question> readersOf(hlo::PositionId position) const {
        return explain(m_history, {cell(position), m_history.horizonAt(m_history.trace().end())})
            .causes;
    }

    const hlo::Module& module;

private:
    const History& m_history;
};

/// Finds the ends of the dead chains. Each finding weighs the bytes that its chain writes.
extern const Check check;

} // namespace fixscope::hlo_liveness
