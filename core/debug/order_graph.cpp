#include "core/debug/order_graph.h"

#include <algorithm>

namespace fixscope {

OrderGraph::OrderGraph(const History& history, Moment moment)
    : m_history(history), m_moment(moment) {
    const auto& operations = history.program().operations;
    std::vector<std::pair<OperationId, OperationId>> edges;
    for (const OperationId operation : operations.ids()) {
        for (const Link& link : links(operation)) {
            edges.emplace_back(link.operation, operation);
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    m_predecessors = Lists<OperationId, OperationId>(operations.size(), [&](auto add) {
        for (const auto& [from, to] : edges) {
            add(to, from);
        }
    });
    m_successors = Lists<OperationId, OperationId>(operations.size(), [&](auto add) {
        for (const auto& [from, to] : edges) {
            add(from, to);
        }
    });
}

CellId OrderGraph::cell(OperationId operation) const {
    const Trace& trace = m_history.trace();
    for (const CellId found : m_history.cellsOf(operation)) {
        if (trace.isMain(found)) {
            return found;
        }
    }
    return {};
}

State OrderGraph::state(OperationId operation) const {
    const CellId found = cell(operation);
    return found ? m_history.trace().state(found, m_history.valueAt(found, m_moment)) : State();
}

std::vector<Link> OrderGraph::links(OperationId operation) const {
    const CellId found = cell(operation);
    return found ? m_history.trace().cells[found].domain->links(m_history.valueAt(found, m_moment))
                 : std::vector<Link>();
}

} // namespace fixscope
