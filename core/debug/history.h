#pragma once

#include "core/solver/trace.h"

namespace fixscope {

/// A trace indexed by cell, so that any moment can be looked at without replaying the steps.
class History {
public:
    History(const Program& program, const Trace& trace);

    const Program& program() const { return m_program; }
    const Trace& trace() const { return m_trace; }

    /// Every conclusion about the cell in order, those that changed nothing too.
    std::span<const UpdateId> updatesOf(CellId cell) const { return m_updates[cell]; }
    /// Those that come before `horizon`.
    std::span<const UpdateId> updatesBefore(CellId cell, UpdateId horizon) const;
    /// The first update that has not yet happened at `moment`.
    UpdateId horizonAt(Moment moment) const { return UpdateId(m_trace.steps[moment].firstUpdate); }
    Value valueBefore(CellId cell, UpdateId horizon) const;
    Value valueAt(CellId cell, Moment moment) const { return valueBefore(cell, horizonAt(moment)); }

    Tone toneAt(CellId cell, Moment moment) const {
        return m_trace.state(cell, valueAt(cell, moment)).tone;
    }

    /// The cells about an operation's result, or about the block that it labels. Those of
    /// context 0 come first.
    std::span<const CellId> cellsOf(OperationId operation) const { return m_cells[operation]; }
    /// None where the analysis has no cells for edges.
    CellId cellOf(EdgeId edge) const { return m_edgeCells[edge]; }

    /// The nearest step on either side that changed a cell, or else that end of the run.
    Moment nextChange(Moment moment) const;
    Moment previousChange(Moment moment) const;

private:
    const Program& m_program;
    const Trace& m_trace;
    Lists<CellId, UpdateId> m_updates;
    Lists<OperationId, CellId> m_cells;
    Table<EdgeId, CellId> m_edgeCells;
    std::vector<Moment> m_changes;
};

} // namespace fixscope
