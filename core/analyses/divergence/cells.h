#pragma once

// The cells and tasks of divergence analysis. Each cell that can change has one task.

#include "core/analyses/divergence/constants.h"
#include "core/analyses/divergence/control.h"
#include "core/analyses/divergence/levels.h"
#include "core/analyses/divergence/repacking.h"

namespace fixscope::divergence {

using sparse::ContextId;
using sparse::Site;

/// The values of Site::aspect. The usual one is a value, a version of a variable, or control at
/// the start of a block.
namespace aspect {
constexpr std::uint32_t paths = 1;       ///< For a label, the choice of an edge into its block.
constexpr std::uint32_t afterCall = 2;   ///< For a call, control once it has returned.
constexpr std::uint32_t returnPaths = 3; ///< For a function's header, the choice among its returns.
constexpr std::uint32_t kills = 4; ///< For a function's header, control where it ends invocations.
/// For an operation, the operands that it needs to be uniform, as they are when it runs.
constexpr std::uint32_t operands = 5;
} // namespace aspect

class Cells : public sparse::Driver {
public:
    const Constants constants;
    const std::unique_ptr<ExecutionModel> model;
    /// As ExecutionModel::followsLinter.
    const bool isUpstream;
    const Control control;
    const Repacking repacking;

    /// A global gets its cell when it is first used.
    LevelCell cell(const Site& site) {
        const CellId found = cellOf(site);
        return found ? LevelCell{found} : addGiven(site);
    }
    bool runs(ContextId context, BlockId block) const {
        return control.blocks[block].runs && constants.isReached(context, block);
    }
    /// The level of control just before an operation of a block.
    LevelCell controlAt(ContextId context, OperationId operation);

protected:
    Cells(Solver& solver, const Request& request, Constants solved);

    /// Queues, once, everything in a context that can run.
    void enter(ContextId context) final;

    LevelDomain& levels;

private:
    void forEachComputed(ContextId context, auto visit);
    bool isMarker(OperationId operation) const {
        return program.operations[operation].kind == OperationKind::Annotation &&
               model->isMarker(operation);
    }
    LevelCell add(const Site& site, Uniformity level, const Rule& rule) {
        return addCell(site.version || site.aspect != 0 ? m_unprinted : levels, site, level, rule);
    }
    LevelCell addArgument(const Site& site, OperationId parameter);
    LevelCell addGiven(const Site& site);
    void declareCells(ContextId context);

    LevelDomain& m_unprinted;
    std::uint32_t m_worklist;
    /// Sorted. Every call, followed or not.
    std::vector<OperationId> m_calls;
    /// By operation: whether an operand that must be uniform may be less so than where it was made.
    std::vector<bool> m_hasOperandCell;
    std::vector<bool> m_isEntered;
};

} // namespace fixscope::divergence
