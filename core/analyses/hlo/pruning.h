#pragma once

#include "core/analyses/hlo/values.h"

namespace fixscope::hlo_dataflow {

/// Removes redundant phis, with a task for each phi. One is redundant if its inputs, itself aside,
/// are one value; or if it is in a web of phis that only one value enters (Braun and others,
/// "Simple and efficient construction of static single assignment form", 2013, section 3.2).
class Pruning {
public:
    /// Queues every phi. XLA prunes a web only if the value that enters it is no phi.
    Pruning(Solver& solver, const ValueCells& values, std::uint32_t worklist, bool followsUpstream);

    bool owns(TaskId task) const { return task.value >= m_firstTask; }
    void visit(TaskId task);
    /// The set with each pruned phi replaced. Ask only once no phi is waiting.
    ValueSet replaceIn(ValueSet set);

private:
    struct Phi {
        Definition replacement;
        /// The value that every path to this phi comes through, if the rules may use it.
        Definition soleOrigin;
        /// The tasks of the phis that have it among their inputs.
        std::vector<TaskId> users;
    };

    void findInputs(bool followsUpstream);
    void prune(Definition phi, Definition replacement, const Because& because);
    Definition resolve(Definition definition);
    Phi& recordOf(Definition phi) { return m_phis[m_store.phiNumber(phi)]; }
    TaskId taskOf(Definition phi) const { return TaskId(m_firstTask + m_store.phiNumber(phi)); }

    Solver& m_solver;
    const ValueCells& m_values;
    ValueStore& m_store;
    std::vector<Phi> m_phis;
    std::uint32_t m_firstTask = TaskId::nowhere;
    std::uint32_t m_prunedCount = 0;
    std::map<ValueSet, ValueSet> m_replacedLists;
    std::vector<Definition> m_members;
};

} // namespace fixscope::hlo_dataflow
