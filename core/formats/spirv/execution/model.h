#pragma once

// SPIR-V's answers to divergence analysis.

#include "core/formats/spirv/execution/entry_points.h"
#include "core/formats/spirv/execution/writes.h"

namespace fixscope::spirv {

/// The origin of a result that depends on nothing but its operands or those of other invocations.
std::optional<Origin> computedOrigin(const Module& module, OperationId operation,
                                     bool hasWorkgroups);

class ShaderModel final : public ExecutionModel {
public:
    ShaderModel(const Module& module, bool upstream);

    Origin origin(OperationId operation) override;
    bool isUniformArgument(OperationId parameter) const override;
    OperationId memberSource(OperationId value, MemberPath& path) const override;
    bool isComponentwise(OperationId value) const override;
    bool isVector(OperationId value) const override {
        return m_module.typeOf(value).opcode == spv::OpTypeVector;
    }
    bool isUniformMember(OperationId value, const MemberPath& path) const override;
    bool repacks(OperationId operation) const override;
    Requirement controlRequirement(OperationId operation) const override;
    Requirement operandRequirement(OperationId operation) const override;
    Ending ending(BlockId block) const override;
    BlockId continueTarget(BlockId header) const override;
    bool isMarker(OperationId annotation) const override;
    bool isWorkgroupBarrier(OperationId operation) const override;
    SharedVariables sharedVariablesAt(OperationId pointer) const override;
    MemoryAccess memoryAccess(OperationId operation) const override;
    std::uint64_t scalarsOf(OperationId value) const override;
    std::uint64_t scalarsOfType(OperationId type) const override {
        return type.value < m_scalars.size() ? m_scalars[type] : 0;
    }
    std::string launch() const override;
    std::string accessedName(OperationId operation) const override;
    std::string nameInSource(OperationId operation, OperationId about) const override;

private:
    bool isShared(Word storage) const {
        return storage == spv::StorageClassWorkgroup ||
               (storage == spv::StorageClassTaskPayloadWorkgroupEXT &&
                !isOnly(spv::ExecutionModelMeshEXT));
    }
    bool isOnly(Word stage) const { return m_entries.isOnly(stage); }
    void noteVariable(OperationId variable);
    /// The types that it is made of must have been measured.
    std::uint64_t measure(OperationId type) const;

    // origins.cpp
    Origin upstreamRead(OperationId pointer);
    Origin ofLoad(OperationId load);
    Origin ofBuffer(OperationId read, const PointerPath& path, bool isVolatile);
    Origin ofInput(const PointerPath& path) const;
    Origin ofImageRead(OperationId read);

    // indices.cpp

    Requirement descriptorRequirement(OperationId access) const;
    Requirement pushConstantRequirement(OperationId chain) const;

    const Module& m_module;
    bool m_isUpstream;
    EntryPoints m_entries;
    PointerBases m_bases;
    /// Made when it is first needed.
    std::optional<MemoryWrites> m_writes;
    /// The size of each global that is a type.
    Table<OperationId, std::uint64_t> m_scalars;
    std::vector<OperationId> m_sharedVariables;
    bool m_sharedVariablesOverlap = false;

    // Most modules have none of these, and are spared the search for their uses.
    bool m_hasHandleArrays = false;
    bool m_hasBufferArrays = false;
    bool m_hasPushConstants = false;
    bool m_hasMatrices = false;
};

} // namespace fixscope::spirv
