#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// The links of an operation's cells in the run's first domain, at the end of the run.
std::vector<Link> finalLinks(const History& history, OperationId operation);

/// Operations that wait for each other, and otherwise only for what everything waits for: barriers
/// and the end of their region. In a training step there is one for each variable.
struct EffectChain {
    /// The resource that orders its first two operations.
    std::string resource;
    std::vector<OperationId> operations;
};

/// `operations` must ascend and be in one region. A chain has at least two of them.
std::vector<EffectChain> findEffectChains(const History& history,
                                          std::span<const OperationId> operations);

} // namespace fixscope
