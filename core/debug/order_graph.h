#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// Which operations must run before which at some moment of a run: the links of the cells in its
/// main domain. No edge crosses the border of a region.
class OrderGraph {
public:
    OrderGraph(const History& history, Moment moment);

    const History& history() const { return m_history; }
    /// None for an operation that the run says nothing of.
    CellId cell(OperationId operation) const;
    /// For such an operation, a state with no name.
    State state(OperationId operation) const;
    /// One for each predecessor and each resource that orders them.
    std::vector<Link> links(OperationId operation) const;

    /// These ascend, and hold no operation twice.
    std::span<const OperationId> predecessors(OperationId operation) const {
        return m_predecessors[operation];
    }
    std::span<const OperationId> successors(OperationId operation) const {
        return m_successors[operation];
    }
    /// Whether it accesses a resource, and nothing in its region waits for it.
    bool isSink(OperationId operation) const {
        return state(operation).tone != Tone::Absent && successors(operation).empty();
    }

private:
    const History& m_history;
    Moment m_moment;
    Lists<OperationId, OperationId> m_predecessors;
    Lists<OperationId, OperationId> m_successors;
};

} // namespace fixscope
