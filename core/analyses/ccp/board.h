#pragma once

// The cells and tasks of constant propagation. This only sets the stage: ccp.cpp is the algorithm.

#include "core/analyses/ccp/constant_domain.h"
#include "core/analyses/framework/sparse/summaries.h"

namespace fixscope::ccp {

using flow::ContextId;
using flow::Site;

enum class Runs : std::uint32_t { No, Yes };
using RunsCell = Cell<Chain<Runs>>;
using ValueCell = Cell<Flat>;

constexpr auto unknown = ConstantDomain::unknown;
constexpr auto varying = ConstantDomain::varying;

class Board {
public:
    Board(Solver& solver, const Request& request);

    Solver& solver;
    const Program& program;
    const std::shared_ptr<Folder> folder;
    flow::Flow flow;

    /// A global gets its cell when it is first used.
    ValueCell value(const Site& site) {
        const CellId cell = m_cells[flow.id(site)];
        return cell && !isLabel(site) ? ValueCell{cell} : addGiven(site);
    }
    RunsCell block(ContextId context, BlockId block) const {
        return {m_cells[flow.id({context, program.label(block)})]};
    }
    RunsCell edge(ContextId context, EdgeId edge) const {
        return {m_cells[flow.id(context, edge)]};
    }
    Site siteOf(TaskId task, const Anchor& anchor) const {
        return {m_work[task].context, anchor.operation, m_work[task].version};
    }

    /// Raises a value. Once it varies, its task is done for good.
    void conclude(const Site& site, Flat::Element value, const Because& because);
    /// Marks a block as reached or an edge as taken. False if the user has pinned it shut.
    bool open(RunsCell cell, const Because& because);
    /// Records why an edge is not taken.
    void keepShut(RunsCell cell, const Because& because) {
        m_summaries.raise(m_edges, cell, Runs::No, because);
    }

    void queueEntry(ContextId root);
    void queueEdge(ContextId context, EdgeId edge);
    /// Queues all that is evaluated when a block runs.
    void queueBlock(ContextId context, BlockId block);
    /// Queues the blocks that the user has pinned as reached.
    void queuePinned();

    const Rule& whyNotComputed(OperationId operation) const;

private:
    struct Work {
        ContextId context;
        flow::VersionId version;
    };

    bool isLabel(const Site& site) const {
        return !site.version && program.operations[site.operation].kind == OperationKind::Label;
    }
    bool isEvaluated(const Site& site) const;
    template <typename Visit>
    void forEachSite(ContextId context, BlockId block, Visit visit) const;
    ValueCell addGiven(const Site& site);
    ValueCell addValue(const Site& site, Flat::Element initial, const Rule& rule);
    void declareCells(ContextId context);
    void declareTasks(ContextId context, std::span<const BlockId> order);
    TaskId addTask(const Anchor& anchor, Work work, std::uint32_t worklist, std::uint32_t rank);

    flow::Summaries m_summaries;
    ConstantDomain& m_values;
    ChainDomain<Runs>& m_blocks;
    ChainDomain<Runs>& m_edges;
    /// For the versions of variables, which are not printed.
    ConstantDomain* m_contents = nullptr;
    std::uint32_t m_valueWorklist;
    std::uint32_t m_edgeWorklist;
    Table<flow::SiteId, CellId> m_cells;
    Table<flow::SiteId, TaskId> m_tasks;
    Table<TaskId, Work> m_work;
    std::uint32_t m_lastRank = 0;
};

} // namespace fixscope::ccp
