#include "core/debug/history.h"

#include <algorithm>

namespace fixscope {

History::History(const Program& program, const Trace& trace)
    : m_program(program), m_trace(trace), m_edgeCells(program.edges.size()) {
    m_updates = Lists<CellId, UpdateId>(trace.cells.size(), [&](auto add) {
        for (const UpdateId update : trace.updates.ids()) {
            if (trace.updates[update].cell) {
                add(trace.updates[update].cell, update);
            }
        }
    });
    m_cells = Lists<OperationId, CellId>(program.operations.size(), [&](auto add) {
        for (const bool isOverAll : {true, false}) {
            for (const CellId cell : trace.cells.ids()) {
                const Anchor& anchor = trace.cells[cell].anchor;
                if (anchor.edge() && anchor.context == 0) {
                    m_edgeCells[anchor.edge()] = cell;
                } else if (!anchor.edge() && isOverAll == (anchor.context == 0)) {
                    add(anchor.operation, cell);
                }
            }
        }
    });
    for (const Update& update : trace.updates) {
        if (update.changed() && (m_changes.empty() || m_changes.back() != update.step)) {
            m_changes.push_back(update.step);
        }
    }
}

std::span<const UpdateId> History::updatesBefore(CellId cell, UpdateId horizon) const {
    const auto all = m_updates[cell];
    return {all.begin(), std::ranges::lower_bound(all, horizon)};
}

Value History::valueBefore(CellId cell, UpdateId horizon) const {
    const auto earlier = updatesBefore(cell, horizon);
    return earlier.empty() ? m_trace.cells[cell].initial : m_trace.updates[earlier.back()].after;
}

Moment History::nextChange(Moment moment) const {
    const auto found = std::ranges::upper_bound(m_changes, moment);
    return found == m_changes.end() ? m_trace.end() : *found;
}

Moment History::previousChange(Moment moment) const {
    const auto found = std::ranges::lower_bound(m_changes, moment);
    return found == m_changes.begin() ? 0 : *(found - 1);
}

} // namespace fixscope
