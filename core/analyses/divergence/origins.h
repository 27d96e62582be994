#pragma once

// Where divergence starts: what SPIR-V says of each instruction, apart from the flow around it.

#include "core/analyses/divergence/levels.h"
#include "core/analyses/framework/sparse/call_graph.h"
#include "core/formats/spirv/memory.h"

namespace fixscope::divergence {

/// A result is the highest of `level` and its `operands`, but no higher than `ceiling`.
struct Origin {
    Level level = Level::Uniform;
    /// Null if the result is only a function of its operands.
    const Rule* rule = nullptr;
    OperationId about = {};
    std::span<const OperationId> operands = {};
    Level ceiling = Level::Divergent;
    /// Whether the result depends on which invocations run the instruction together.
    bool isCollective = false;
};

class Origins {
public:
    Origins(const spirv::Module& module, const flow::CallGraph& calls, bool upstream);

    Origin of(OperationId operation);

private:
    Origin upstreamRead(OperationId pointer);
    Origin ofLoad(OperationId load) const;
    Origin ofInput(const spirv::PointerPath& path) const;
    Origin ofImageRead(OperationId read) const;
    std::optional<Origin> ofCollective(OperationId operation) const;
    bool isPure(OperationId operation) const;
    /// The operands of a decoration on the variable, or on a member that the path goes through.
    std::optional<spirv::Words> decoration(const spirv::PointerPath& path,
                                           spirv::Word decoration) const;

    const spirv::Module& m_module;
    /// Only for the upstream rules.
    std::optional<spirv::PointerBases> m_bases;
    /// Sorted. The inputs of the entry points that are not fragment shaders.
    std::vector<OperationId> m_outsideFragment;
    /// Whether every entry point is of a stage that has them.
    bool m_hasWorkgroups = true;
    std::vector<OperationId> m_settledReads;
};

} // namespace fixscope::divergence
