#pragma once

// Divergence builds on constant propagation: a proven constant is uniform, however it came about,
// and code that never runs parts no invocations.

#include "core/analyses/ccp/cells.h"

namespace fixscope::divergence {

/// The fixpoint of constant propagation. Under the upstream rules it knows of no constants.
class Constants {
public:
    /// Solves it, as the first phases of `solver`'s run.
    Constants(Solver& solver, const Request& request);

    std::shared_ptr<sparse::Flow> flow;

    bool isConstant(const sparse::Site& site) const {
        return m_cells && m_cells->constantCell(site);
    }
    /// The cell that says so, if it is in the trace.
    CellId cellOf(const sparse::Site& site) const {
        return m_aside ? CellId() : m_cells->constantCell(site);
    }
    bool isReached(sparse::ContextId context, BlockId block) const {
        return !m_cells || m_cells->isReached(context, block);
    }
    bool isTaken(sparse::ContextId context, EdgeId edge) const {
        return !m_cells || m_cells->isTaken(context, edge);
    }
    /// For each edge, whether any context takes it.
    std::vector<bool> takenEdges() const;

private:
    /// The solver of a fixpoint that was left out of the trace.
    std::unique_ptr<Solver> m_aside;
    std::unique_ptr<ccp::Cells> m_cells;
};

} // namespace fixscope::divergence
