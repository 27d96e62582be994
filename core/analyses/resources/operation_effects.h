#pragma once

#include "core/analyses/resources/summaries.h"

namespace fixscope::resources {

/// What each operation does to each resource. With the identities and the summaries known, one
/// pass from the inside out finds them.
class OperationEffects {
public:
    OperationEffects(Solver& solver, const Request& request, std::span<const FunctionId> functions,
                     IdentityFlow& flow, Summaries& summaries);

    void begin(std::uint32_t worklist);
    void visit(OperationId operation);

    /// None for an operation that plainly has no effects, or none that matter.
    EffectCell cell(OperationId operation) const { return m_cell[operation]; }

private:
    bool needsCell(OperationId operation) const;
    /// Those of the operations in its regions, but for terminators.
    std::vector<EffectCell> cellsInside(OperationId operation) const;
    const Rule& gather(OperationId operation);
    void addFrom(EffectCell source);
    bool addValueBased(OperationId operation);

    Solver& m_solver;
    const mlir::Module& m_module;
    IdentityFlow& m_flow;
    Summaries& m_summaries;
    EffectDomain& m_domain;
    Table<OperationId, EffectCell> m_cell;
    /// Those with a cell, children before their parent.
    std::vector<OperationId> m_operations;

    // What the running visit has found.
    EffectList m_effects;
    std::vector<CellId> m_causes;
};

} // namespace fixscope::resources
