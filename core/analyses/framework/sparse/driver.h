#pragma once

// What the sparse analyses share. Each has a cell and a task for every site that it computes, and
// is solved in phases: one for each function that is entered from outside, with all that it calls.
//
// Where a function has several contexts, the driver also keeps for each fact a cell in context 0
// with the join over all of them. Nothing reads those cells: they are what is printed and shown.

#include "core/analyses/framework/sparse/flow.h"

#include <unordered_map>

namespace fixscope::sparse {

inline constexpr Rule inOneCall{"in-one-call", "as in one of its calls",
                                "Over all the calls of its function, {self} is now {new}."};
inline constexpr Rule callsDiffer{
    "calls-differ", "it differs from call to call",
    "{0} is {0.value} but {1} is {1.value}, so over all the calls {self} is {new}."};

class Driver : public Analysis {
public:
    Solver& solver;
    const Program& program;
    Flow& flow;

    bool beginNextPhase() override;
    void visit(TaskId task, const Anchor& anchor) final;

    /// None until it has been added.
    CellId cellOf(const Site& site) const;
    CellId cellOf(ContextId context, EdgeId edge) const { return m_cells[flow.id(context, edge)]; }

    /// As Solver::raise, and then the join over the contexts.
    template <Lattice L>
    void raise(LatticeDomain<L>& domain, Cell<L> cell, typename L::Element element,
               const Because& because) {
        solver.raise(domain, cell, element, because);
        if (cell.value >= m_joinOf.size() || !m_joinOf[cell.value]) {
            return;
        }
        Join& join = m_joins[m_joinOf[cell.value]];
        const Cell<L> overAll{join.cell};
        const auto own = solver.peek(cell);
        const auto joined = domain.lattice.join(solver.peek(overAll), own);
        if (joined != own && joined != solver.peek(overAll)) {
            solver.replace(overAll, joined, {callsDiffer, {cell, join.witness}});
        } else if (joined != solver.peek(overAll) || (joined == own && !join.isExplained)) {
            solver.replace(overAll, joined, {inOneCall, {cell}});
            join = {overAll, cell, true};
        }
    }

protected:
    Driver(Solver& solver, std::shared_ptr<Flow> flow);

    /// Queues the first tasks of a function that is entered from outside.
    virtual void enter(ContextId root) = 0;
    /// The transfer function. For an edge, the site is the terminator that it leaves.
    virtual void evaluate(TaskId task, const Site& site, const Anchor& anchor) = 0;

    /// Gives the number for Site::aspect, counting from 1. `part` follows the site's name.
    std::uint32_t addAspect(std::string part);
    Anchor anchorOf(const Site& site);
    /// What is declared outside any function gets one cell for all contexts.
    template <Lattice L>
    Cell<L> addCell(LatticeDomain<L>& domain, const Site& site, typename L::Element initial,
                    const Rule& rule) {
        const bool isGlobal = !flow.isInside(site);
        const Cell<L> cell = isGlobal
                                 ? solver.addCell(domain, {site.operation}, initial, rule)
                                 : addJoined(domain, site.context, anchorOf(site), initial, rule);
        (site.aspect == 0 ? m_cells[flow.id(site)] : m_aspectCells[aspectKey(site)]) = cell;
        return cell;
    }
    template <Lattice L>
    void addCell(LatticeDomain<L>& domain, ContextId context, EdgeId edge,
                 typename L::Element initial, const Rule& rule) {
        m_cells[flow.id(context, edge)] =
            addJoined(domain, context, flow.anchor(context, edge), initial, rule);
    }
    TaskId addTask(const Site& site, const Anchor& anchor, std::uint32_t worklist,
                   std::uint32_t rank);

    void forEachVersion(ContextId context, OperationId maker, auto visit) const {
        for (const VersionId version : flow.versions.madeBy(maker)) {
            visit(Site{context, maker, version});
        }
    }
    /// Visits a block's operations and the versions that they make, in the order in which they run.
    void forEachSite(ContextId context, BlockId block, auto visit) const {
        if (const FunctionId function = program.blocks[block].function;
            block == program.functions[function].blocks.front()) {
            for (const OperationId parameter : flow.calls.parameters(function)) {
                visit(Site{context, parameter});
            }
        }
        for (const OperationId operation : program.blocks[block].operations) {
            visit(Site{context, operation});
            forEachVersion(context, operation, visit);
        }
    }

private:
    struct Join {
        CellId cell;
        /// The cell that gave the join its value.
        CellId witness;
        bool isExplained = false;
    };
    using JoinId = Index<struct JoinTag>;

    template <Lattice L>
    Cell<L> addJoined(LatticeDomain<L>& domain, ContextId context, const Anchor& anchor,
                      typename L::Element initial, const Rule& rule) {
        if (!flow.contexts[context].isSummarised || (anchor.part != 0 && !anchor.edge())) {
            return solver.addCell(domain, anchor, initial, rule);
        }
        if (m_joins.empty()) {
            m_joins = Table<JoinId, Join>(program.operations.size() + program.edges.size());
        }
        const JoinId id(anchor.edge() ? program.operations.size() + anchor.part
                                      : anchor.operation.value);
        if (Join& join = m_joins[id]; !join.cell) {
            join.cell =
                solver.addCell(domain, {anchor.operation, anchor.part, anchor.kind}, initial, rule);
            join.witness = CellId(join.cell.value + 1);
        }
        const Cell<L> cell = solver.addCell(domain, anchor, initial, rule);
        m_joinOf.resize(cell.value + std::size_t{1});
        m_joinOf.back() = id;
        return cell;
    }
    std::uint64_t aspectKey(const Site& site) const {
        return std::uint64_t{site.aspect} << 32U | flow.id(site).value;
    }

    /// An analysis may share it with one that it builds on.
    std::shared_ptr<Flow> m_flow;
    Table<SiteId, CellId> m_cells;
    std::unordered_map<std::uint64_t, CellId> m_aspectCells;
    std::vector<std::uint32_t> m_aspectParts;
    /// By operation, and then by edge.
    Table<JoinId, Join> m_joins;
    /// By cell.
    std::vector<JoinId> m_joinOf;
    /// By task, counting from the first of this analysis.
    std::vector<Site> m_taskSites;
    std::uint32_t m_firstTask;
    std::size_t m_rootsEntered = 0;
};

} // namespace fixscope::sparse
