#pragma once

#include "core/analyses/tensorflow/summaries.h"

namespace fixscope::resources {

/// For each operation, whether its effects need looking into. The rest plainly have none, or none
/// that matter.
using Suspects = std::vector<bool>;
Suspects findSuspects(const Request& request, std::span<const FunctionId> functions);

/// What each operation does to each resource. With the identities and the summaries known, one
/// pass from the inside out finds them.
class OperationEffects {
public:
    OperationEffects(Solver& solver, const Request& request, std::span<const FunctionId> functions,
                     const Suspects& suspects, IdentityFlow& flow, Summaries& summaries);

    void begin(std::uint32_t worklist);
    void visit(OperationId operation);

    /// Only an operation that may have effects has a cell here.
    EffectCell cell(OperationId operation) const { return m_cell[operation]; }

private:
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
