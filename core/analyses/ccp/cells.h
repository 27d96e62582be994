#pragma once

// Declares the cells and tasks of constant propagation. The algorithm is in ccp.cpp.

#include "core/analyses/ccp/constant_domain.h"
#include "core/analyses/framework/sparse/driver.h"

namespace fixscope::ccp {

using sparse::ContextId;
using sparse::Site;

enum class Runs : std::uint32_t { No, Yes };
using RunsCell = Cell<Chain<Runs>>;
using ValueCell = Cell<Flat>;

constexpr auto unknown = ConstantDomain::unknown;
constexpr auto varying = ConstantDomain::varying;

class Cells : public sparse::Driver {
public:
    const std::shared_ptr<Folder> folder;
    /// An undef has been left unknown, so what is computed from it may wait for ever.
    bool hasWildcards = false;

    /// A global gets its cell when it is first used.
    ValueCell valueCell(const Site& site) {
        const CellId cell = cellOf(site);
        return cell && isValue(site) ? ValueCell{cell} : addGiven(site);
    }
    RunsCell blockCell(ContextId context, BlockId block) const {
        return {cellOf({context, program.label(block)})};
    }
    RunsCell edgeCell(ContextId context, EdgeId edge) const { return {cellOf(context, edge)}; }

    // What an analysis that builds on this one asks of the fixpoint.

    /// None unless the site is a constant that was computed.
    CellId constantCell(const Site& site) const {
        const ValueCell cell{isValue(site) && site.aspect == 0 ? cellOf(site) : CellId()};
        return cell && Flat::isItem(solver.peek(cell)) ? CellId(cell) : CellId();
    }
    bool isReached(ContextId context, BlockId block) const {
        return solver.peek(blockCell(context, block)) == Runs::Yes;
    }
    bool isTaken(ContextId context, EdgeId edge) const {
        return solver.peek(edgeCell(context, edge)) == Runs::Yes;
    }
    /// Whether it ruled out an edge, or found a constant that has a choice or an operand that
    /// varies.
    bool provesMoreThanFolding() const;

    /// Raises a value. Once it varies, its task is done for good.
    void conclude(const Site& site, Flat::Element value, const Because& because);

protected:
    Cells(Solver& solver, const Request& request, std::shared_ptr<sparse::Flow> shared);

    /// Marks a block as reached or an edge as taken. False if the user has pinned it shut.
    bool open(RunsCell cell, const Because& because);
    /// Records why an edge is not taken.
    void keepShut(RunsCell cell, const Because& because) {
        raise(m_edges, cell, Runs::No, because);
    }

    void enter(ContextId root) final;
    void queueEdge(ContextId context, EdgeId edge);
    /// Queues all that is evaluated when a block runs.
    void queueBlock(ContextId context, BlockId block);

    const Rule& whyNotComputed(OperationId operation) const;

private:
    /// An invalid module may use a label, or another function's result, as a value.
    bool isValue(const Site& site) const {
        const Operation& operation = program.operations[site.operation];
        return site.version || !operation.block ||
               (operation.kind != OperationKind::Label && flow.isInside(site));
    }
    bool isEvaluated(const Site& site) const;
    void forEachSiteThatRuns(ContextId context, BlockId block, auto visit) const;
    ValueCell addGiven(const Site& site);
    void declareCells(ContextId context);
    void declareTasks(ContextId context, std::span<const BlockId> order);

    ConstantDomain& m_values;
    ChainDomain<Runs>& m_blocks;
    ChainDomain<Runs>& m_edges;
    /// For the versions of variables, which are not printed.
    ConstantDomain* m_contents = nullptr;
    std::uint32_t m_valueWorklist;
    std::uint32_t m_edgeWorklist;

    Table<sparse::SiteId, TaskId> m_tasks;

    std::uint32_t m_lastRank = 0;
    bool m_hasAbsorbed = false;
};

/// Constant propagation over a flow that another analysis shares.
std::unique_ptr<Cells> make(Solver& solver, const Request& request,
                            std::shared_ptr<sparse::Flow> flow);

} // namespace fixscope::ccp
