// The instructions that need uniform control or a uniform operand.

#include "core/formats/spirv/execution/model.h"

namespace fixscope::spirv {

Requirement ShaderModel::requirement(OperationId operation) {
    using enum Requirement::Kind;
    const Word opcode = m_module.opcode(operation);
    const auto operands = m_module.operands(operation);
    if (const Term* term = findOpcode(opcode);
        term != nullptr && term->name.ends_with("ImplicitLod")) {
        return {Sample, Level::Quad};
    }
    if (isIn(opcode, spv::OpDPdx, spv::OpFwidthCoarse) ||
        (opcode == spv::OpImageQueryLod && !m_isUpstream)) {
        return {Derivative, Level::Quad};
    }
    if (m_isUpstream) {
        return {};
    }
    if (opcode == spv::OpControlBarrier &&
        m_module.literalIndex(operands[0]) != spv::ScopeInvocation) {
        const bool isForSubgroup = m_module.literalIndex(operands[0]) == spv::ScopeSubgroup;
        return {Barrier, isForSubgroup ? Level::Subgroup : Level::Uniform};
    }
    if (m_module.role(operation) == Storage::Role::Member && picksDescriptor(operation) &&
        !isMarkedNonUniform(operation)) {
        return {DescriptorIndex, Level::Subgroup, operands[1]};
    }
    return {};
}

/// Whether an access chain starts by picking one of an array of textures or buffers.
bool ShaderModel::picksDescriptor(OperationId chain) const {
    const auto operands = m_module.operands(chain);
    const OperationId array = m_module.contentType(operands.front());
    if (operands.size() < 2 || m_module.opcode(operands.front()) != spv::OpVariable || !array ||
        !isIn(m_module.opcode(array), spv::OpTypeArray, spv::OpTypeRuntimeArray)) {
        return false;
    }
    const Word storage = m_module.instruction(operands.front()).arguments.front();
    const OperationId element = m_module.memberType(array, 0);
    // OpenGL keeps plain uniforms in the same class as textures.
    const bool isOpaque =
        element && (isIn(m_module.opcode(element), spv::OpTypeImage, spv::OpTypeSampledImage) ||
                    m_module.opcode(element) == spv::OpTypeAccelerationStructureKHR);
    return storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer ||
           (storage == spv::StorageClassUniformConstant && isOpaque);
}

/// Compilers put NonUniform on the index, on the chain, or on what is made from the chain.
bool ShaderModel::isMarkedNonUniform(OperationId chain) {
    if (m_isMarked.empty()) {
        m_isMarked.resize(m_module.operations.size());
        for (std::uint32_t position = m_module.operations.size(); position-- > 0;) {
            const OperationId operation(position);
            if (!m_isMarked[position] &&
                !m_module.decoration(operation, spv::DecorationNonUniform)) {
                continue;
            }
            m_isMarked[position] = true;
            const Word opcode = m_module.opcode(operation);
            const auto operands = m_module.operands(operation);
            if (opcode == spv::OpSampledImage) {
                m_isMarked[operands[1].value] = true;
            }
            if (!operands.empty() && (derivesPointer(opcode) || opcode == spv::OpLoad ||
                                      opcode == spv::OpSampledImage || opcode == spv::OpImage)) {
                m_isMarked[operands[0].value] = true;
            }
        }
    }
    return m_isMarked[chain.value] ||
           m_module.decoration(m_module.operands(chain)[1], spv::DecorationNonUniform);
}

} // namespace fixscope::spirv
