#pragma once

// The cells and tasks of divergence analysis. Each cell that can change has one task.

#include "core/analyses/divergence/control.h"
#include "core/analyses/divergence/levels.h"
#include "core/analyses/framework/sparse/summaries.h"

namespace fixscope::divergence {

using flow::ContextId;
using flow::Site;

/// What a cell tells of its site.
enum class Aspect : std::uint8_t {
    Own,         ///< A value, a version of a variable, or control at the start of a block.
    Paths,       ///< For a label, the choice of an edge into its block.
    AfterCall,   ///< For a call, control once it has returned.
    ReturnPaths, ///< For a function's header, the choice among its returns.
    Kills,       ///< For a function's header, control where it ends invocations.
};

struct Subject {
    Site site;
    Aspect aspect = Aspect::Own;
};

class Board {
public:
    Board(Solver& solver, const Request& request);

    Solver& solver;
    const spirv::Module& module;
    const bool isUpstream;
    flow::Flow flow;
    const Control control;

    /// A global gets its cell when it is first used.
    LevelCell cell(const Subject& subject) {
        const CellId found = slot(subject);
        return found ? LevelCell{found} : addGiven(subject.site);
    }
    /// The level of control just before an operation of a block.
    LevelCell controlAt(ContextId context, OperationId operation);
    Subject subjectOf(TaskId task, const Anchor& anchor) const {
        return {{m_work[task].context, anchor.operation, m_work[task].version},
                m_work[task].aspect};
    }
    void raise(LevelCell cell, Level level, const Because& because) {
        m_summaries.raise(m_levels, cell, level, because);
    }
    /// Queues, once, everything in a context that can run.
    void start(ContextId context);

private:
    struct Work {
        ContextId context;
        flow::VersionId version;
        Aspect aspect = Aspect::Own;
    };

    CellId& slot(const Subject& subject);
    template <typename Visit>
    void forEachSubject(ContextId context, Visit visit);
    Anchor anchorOf(const Subject& subject);
    bool isMarker(OperationId operation) const;
    LevelCell add(const Subject& subject, Level level, const Rule& rule);
    LevelCell addGiven(const Site& site);
    void declareCells(ContextId context);

    flow::Summaries m_summaries;
    LevelDomain& m_levels;
    /// For the cells that are not printed.
    LevelDomain& m_workings;
    std::uint32_t m_worklist;
    std::array<std::uint32_t, 5> m_parts{};
    Table<flow::SiteId, CellId> m_cells;
    /// For the aspects other than Own.
    Table<flow::SiteId, CellId> m_otherCells;
    Table<TaskId, Work> m_work;
    /// Sorted. Every call, followed or not.
    std::vector<OperationId> m_calls;
    std::vector<bool> m_isStarted;
};

} // namespace fixscope::divergence
