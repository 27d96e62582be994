#pragma once

#include "core/analyses/tensorflow/identity_flow.h"
#include "core/analyses/tensorflow/own_effects.h"

namespace fixscope::resources {

using EffectCell = Cell<Powerset>;

enum class Cleanness : std::uint32_t { Clean, Unclean };
using CleanCell = Cell<Chain<Cleanness>>;

/// What a caller needs to know of the code that it runs: which effects rise out of it, and whether
/// it is clean, which is to say that it only computes and asserts.
///
/// Both start at their best and get worse, so that recursion alone gives a function no effects.
class Summaries {
public:
    Summaries(Solver& solver, const Request& request, Identities& identities);

    /// Declares the summaries that the effects of an operation depend on.
    void require(OperationId operation);
    void begin();
    void visit(TaskId task, const Anchor& anchor);

    EffectDomain& domain() { return m_effects; }
    OwnEffects& own() { return m_own; }
    /// The part of an anchor that stands for effects.
    std::uint32_t effectsPart() const { return m_effectsPart; }
    EffectCell effectsOf(FunctionId function) const { return m_effectCell[function]; }
    /// None unless the operation is a call whose callee we have.
    CleanCell cleannessOfCallee(OperationId operation) const;

private:
    void requireEffects(FunctionId function);
    void requireCleanness(FunctionId function);
    void gatherEffects(FunctionId function);
    void addOwnHandles(OperationId operation, EffectList& effects);
    void judgeCleanness(FunctionId function);
    /// The functions whose cleanness decides the operation's. Nothing if it is unclean anyway.
    std::optional<std::vector<FunctionId>> cleanIf(OperationId operation) const;

    Solver& m_solver;
    const mlir::Module& m_module;
    Identities& m_identities;
    bool m_followsUpstream;
    OwnEffects m_own;
    EffectDomain& m_effects;
    ChainDomain<Cleanness>& m_cleanness;
    std::uint32_t m_worklist;
    std::uint32_t m_effectsPart;
    std::uint32_t m_cleanPart;
    Table<FunctionId, EffectCell> m_effectCell;
    Table<FunctionId, CleanCell> m_cleanCell;
    /// In the order in which they were required, so callers come before what they call.
    std::vector<Anchor> m_required;
};

} // namespace fixscope::resources
