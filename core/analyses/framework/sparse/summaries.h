#pragma once

#include "core/analyses/framework/sparse/flow.h"

namespace fixscope::flow {

inline constexpr Rule inOneCall{"in-one-call", "as in one of its calls",
                                "Over all the calls of its function, {self} is now {new}."};
inline constexpr Rule callsDiffer{
    "calls-differ", "it differs from call to call",
    "{0} is {0.value} but {1} is {1.value}, so over all the calls {self} is {new}."};

/// Keeps, for each fact about a function that has several contexts, a cell in context 0 that holds
/// their join. Nothing reads those cells: they are what is printed and shown.
class Summaries {
public:
    Summaries(Solver& solver, const Flow& flow) : m_solver(solver), m_flow(flow) {}

    /// Adds a cell, and its summary if it is the first of several.
    template <Lattice L>
    Cell<L> addCell(LatticeDomain<L>& domain, ContextId context, const Anchor& anchor,
                    typename L::Element initial, const Rule& rule) {
        if (!m_flow.contexts[context].isSummarised || (anchor.part != 0 && !anchor.edge())) {
            return m_solver.addCell(domain, anchor, initial, rule);
        }
        const std::uint32_t operationCount = m_flow.program.operations.size();
        m_summaries.resize(operationCount + m_flow.program.edges.size());
        const std::uint32_t key =
            anchor.edge() ? operationCount + anchor.edge().value : anchor.operation.value;
        const bool isFirst = !m_summaries[key].cell;
        if (isFirst) {
            const Anchor overAll{anchor.operation, anchor.part, anchor.kind};
            m_summaries[key].cell = m_solver.addCell(domain, overAll, initial, rule);
        }
        const Cell<L> cell = m_solver.addCell(domain, anchor, initial, rule);
        if (isFirst) {
            m_summaries[key].witness = cell;
        }
        m_keys.resize(cell.value + std::size_t{1}, none);
        m_keys.back() = key;
        return cell;
    }

    /// As Solver::raise, and then the summary.
    template <Lattice L>
    void raise(LatticeDomain<L>& domain, Cell<L> cell, typename L::Element element,
               const Because& because) {
        m_solver.raise(domain, cell, element, because);
        if (cell.value >= m_keys.size() || m_keys[cell.value] == none) {
            return;
        }
        Summary& summary = m_summaries[m_keys[cell.value]];
        const Cell<L> overAll{summary.cell};
        const auto own = m_solver.peek(cell);
        const auto joined = domain.lattice.join(m_solver.peek(overAll), own);
        if (joined != own && joined != m_solver.peek(overAll)) {
            m_solver.replace(overAll, joined, {callsDiffer, {cell, summary.witness}});
        } else if (joined != m_solver.peek(overAll) || (joined == own && !summary.isExplained)) {
            m_solver.replace(overAll, joined, {inOneCall, {cell}});
            summary.witness = cell;
            summary.isExplained = true;
        }
    }

private:
    static constexpr std::uint32_t none = CellId::nowhere;

    struct Summary {
        CellId cell;
        /// The cell that gave the summary its value.
        CellId witness;
        bool isExplained = false;
    };

    Solver& m_solver;
    const Flow& m_flow;
    /// By operation, and then by edge.
    std::vector<Summary> m_summaries;
    /// By cell: a position in m_summaries.
    std::vector<std::uint32_t> m_keys;
};

} // namespace fixscope::flow
