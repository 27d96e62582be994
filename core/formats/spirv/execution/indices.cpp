// The indices that must be uniform: those into push constants, and those that pick a descriptor.

#include "core/formats/spirv/execution/model.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

bool isFromGlslang(const Module& module) {
    constexpr Word glslangGenerator = 8;
    return module.words()[2] >> 16U == glslangGenerator;
}

} // namespace

Requirement ShaderModel::pushConstantRequirement(OperationId chain) const {
    if (storageClassOf(m_module, chain) != spv::StorageClassPushConstant) {
        return {};
    }
    Requirement requirement{Requirement::Kind::PushConstantIndex,
                            {Level::Uniform, Level::Subgroup},
                            {},
                            "VUID-RuntimeSpirv-None-04745"};
    const PointerPath path(m_module, chain);
    // The earlier steps belong to the chain that this one starts from.
    const std::size_t own = std::min(path.steps.size(), m_module.operands(chain).size() - 1);
    for (const PointerPath::Step& step : std::span(path.steps).last(own)) {
        if (!step.member && m_module.opcode(step.type) == spv::OpTypeArray) {
            requirement.operands.push_back(step.index);
        }
    }
    return requirement.operands.empty() ? Requirement() : requirement;
}

/// NonUniform counts only on the operand through which memory is accessed.
Requirement ShaderModel::descriptorRequirement(OperationId access) const {
    const Word opcode = m_module.opcode(access);
    const OperationId resource = m_module.operands(access).front();
    const auto isMarked = [&](OperationId id) {
        return m_module.decoration(id, spv::DecorationNonUniform).has_value();
    };
    Requirement requirement{Requirement::Kind::DescriptorIndex,
                            Level::Subgroup,
                            {},
                            "VUID-RuntimeSpirv-subgroupSize-10149"};
    const auto storage = storageClassOf(m_module, resource);
    if (isIn(opcode, spv::OpImageSampleImplicitLod, spv::OpImageWrite) ||
        isIn(opcode, spv::OpImageQueryFormat, spv::OpImageQuerySamples) ||
        isIn(opcode, spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseDrefGather) ||
        opcode == spv::OpImageSparseRead || opcode == spv::OpImageSampleFootprintNV ||
        (storage == spv::StorageClassImage && !derivesPointer(opcode))) {
        if (m_hasHandleArrays) {
            requirement.operands.push_back(storage && m_module.opcode(resource) ==
                                                          spv::OpImageTexelPointer
                                               ? m_module.operands(resource).front()
                                               : resource);
        }
    } else if (m_hasBufferArrays && !derivesPointer(opcode) &&
               (storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer)) {
        const PointerPath path(m_module, resource);
        const auto isBlock = [&](OperationId type) {
            return type && (m_module.decoration(type, spv::DecorationBlock) ||
                            m_module.decoration(type, spv::DecorationBufferBlock));
        };
        if (!path.steps.empty() && !path.steps[0].member &&
            isBlock(m_module.memberType(path.steps[0].type, 0))) {
            requirement.operands.push_back(path.steps[0].index);
        }
    }
    if (requirement.operands.empty() || isMarked(resource)) {
        return {};
    }

    // Looks for a mark that is on the way from the index, and was lost before the access.
    const auto wasMarked = [&](OperationId handle) {
        std::vector way{handle};
        for (std::size_t next = 0; next < std::min<std::size_t>(way.size(), 16); ++next) {
            const Word link = m_module.opcode(way[next]);
            if (derivesPointer(link) || link == spv::OpLoad || link == spv::OpSampledImage ||
                link == spv::OpImage) {
                const auto operands = m_module.operands(way[next]);
                way.insert(way.end(), operands.begin(), operands.end());
            }
        }
        return std::ranges::any_of(way, isMarked);
    };
    if (wasMarked(resource)) {
        // Older versions of glslang leave some pointers unmarked whatever the source says, and
        // HLSL can mark only the index.
        if ((storage || m_entries.isHlsl) && isFromGlslang(m_module)) {
            // A mark on the sampler does not excuse the texture, nor the other way round.
            requirement.operands.clear();
            if (m_module.opcode(resource) == spv::OpSampledImage) {
                std::ranges::remove_copy_if(m_module.operands(resource),
                                            std::back_inserter(requirement.operands), wasMarked);
            }
            return requirement.operands.empty() ? Requirement() : requirement;
        }
        requirement.kind = Requirement::Kind::MisplacedNonUniform;
    }
    return requirement;
}

} // namespace fixscope::spirv
