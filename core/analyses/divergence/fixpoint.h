#pragma once

#include "core/analyses/divergence/levels.h"
#include "core/debug/history.h"

namespace fixscope::divergence {

/// What a finished run of divergence says, over all the calls of each function.
class Fixpoint {
public:
    explicit Fixpoint(const History& history);

    const History& history;
    const Program& program;
    const bool isUpstream;
    const std::unique_ptr<ExecutionModel> model;

    /// Uniform for no cell.
    Uniformity levelOf(CellId cell) const;
    /// The cell of a value, or of control at a label. None if it has none.
    CellId cellOf(OperationId operation) const;
    /// The worse of `other` and the cells for a part of an operation.
    CellId worstOf(OperationId operation, std::string_view part, CellId other = {}) const;
    CellId worse(CellId left, CellId right) const;
    /// False for a block that never runs, or whose function nothing leads to.
    bool runs(BlockId block) const;

    /// Visits the operations of a block, each with the cell for control just before it.
    void forEachOperation(BlockId block, auto visit) const {
        CellId control = cellOf(program.label(block));
        for (const OperationId operation : program.blocks[block].operations) {
            visit(operation, control);
            if (program.operations[operation].kind == OperationKind::Call) {
                control = worstOf(operation, afterCallPart, control);
            }
        }
    }

private:
    /// By function: whether an entry point or another module can lead to it.
    std::vector<bool> m_isUsed;
};

} // namespace fixscope::divergence
