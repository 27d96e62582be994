#pragma once

#include "core/analyses/framework/sparse/flow.h"
#include "core/ir/execution_model.h"

namespace fixscope::divergence {

/// A ray tracing shader may resume in another subgroup after a shader call. What was uniform only
/// within the old subgroup is then divergent.
class Repacking {
public:
    Repacking(const sparse::Flow& flow, const ExecutionModel& model);

    /// Whether there may be such a call after `maker` and before `user`, which it dominates.
    bool liesBetween(OperationId maker, OperationId user) const {
        if (m_latest.empty() || !m_program.operations[user].block) {
            return false;
        }
        const bool isLabel = m_program.operations[user].kind == OperationKind::Label;
        return m_latest[maker] != m_latest[OperationId(user.value - (isLabel ? 0 : 1))];
    }

private:
    const Program& m_program;
    /// For each operation, the last call up to it, or the label at which several last calls meet.
    /// This is SSA form for one variable that every call assigns. Empty if there is no call.
    Table<OperationId, OperationId> m_latest;
};

} // namespace fixscope::divergence
