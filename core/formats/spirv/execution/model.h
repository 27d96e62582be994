#pragma once

// SPIR-V's answers to divergence analysis.

#include "core/formats/spirv/memory.h"

namespace fixscope::spirv {

class ShaderModel final : public ExecutionModel {
public:
    ShaderModel(const Module& module, bool upstream);

    Origin origin(OperationId operation) override;
    Requirement requirement(OperationId operation) override;
    Ending ending(BlockId block) const override;
    BlockId continueTarget(BlockId header) const override;
    bool isMarker(OperationId annotation) const override;
    bool isWorkgroupBarrier(OperationId operation) const override;
    SharedVariables sharedVariablesAt(OperationId pointer) const override;
    std::string nameInSource(OperationId operation, OperationId about) const override;

private:
    void readEntryPoint(Words arguments);

    // origins.cpp
    Origin upstreamRead(OperationId pointer);
    Origin ofLoad(OperationId load) const;
    Origin ofInput(const PointerPath& path) const;
    Origin ofImageRead(OperationId read) const;
    std::optional<Origin> ofCollective(OperationId operation) const;
    bool isPure(OperationId operation) const;
    /// The operands of a decoration on the variable, or on a member that the path goes through.
    std::optional<Words> decoration(const PointerPath& path, Word decoration) const;

    // requirements.cpp
    bool picksDescriptor(OperationId chain) const;
    bool isMarkedNonUniform(OperationId chain);

    const Module& m_module;
    bool m_isUpstream;
    PointerBases m_bases;
    /// Sorted. The inputs of the entry points that are not fragment shaders.
    std::vector<OperationId> m_outsideFragment;
    /// Whether every entry point is of a stage that has them.
    bool m_hasWorkgroups = true;
    std::vector<OperationId> m_sharedVariables;
    bool m_sharedVariablesOverlap = false;
    std::vector<bool> m_isMarked;
};

} // namespace fixscope::spirv
