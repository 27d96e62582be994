#pragma once

#include "core/analyses/divergence/fixpoint.h"

namespace fixscope::divergence {

/// How much code each part of a program stands for, counting what it calls.
struct CodeShape {
    explicit CodeShape(const Fixpoint& fixpoint);

    /// The functions that run, each after those that it calls. Recursion is not followed.
    std::vector<FunctionId> calleesFirst;
    /// For each function, the calls of those that it makes, with their callees.
    Table<FunctionId, std::vector<std::pair<OperationId, FunctionId>>> calls;
    Table<FunctionId, std::uint64_t> instructions;
    /// The loops around each block, with those around the deepest chain of calls to it.
    Table<BlockId, std::uint32_t> loopDepth;
    /// For a block that branches, the instructions up to where its paths must meet again.
    Table<BlockId, std::uint64_t> instructionsUnder;

private:
    void orderFunctions(const Fixpoint& fixpoint);
    void measure(const Fixpoint& fixpoint, FunctionId function);
};

} // namespace fixscope::divergence
