#include "core/formats/spirv/execution/model.h"

#include "core/formats/spirv/execution/newer_opcodes.h"
#include "core/formats/spirv/names.h"

#include <algorithm>

namespace fixscope::spirv {

std::unique_ptr<ExecutionModel> Module::makeExecutionModel(bool upstream) const {
    return std::make_unique<ShaderModel>(*this, upstream);
}

ShaderModel::ShaderModel(const Module& module, bool upstream)
    : m_module(module), m_isUpstream(upstream), m_entries(module), m_bases(module) {
    followsLinter = upstream;
    for (const OperationId operation : module.globals()) {
        m_scalars.add(measure(operation));
    }
    if (upstream) {
        return;
    }
    for (const OperationId operation : module.globals()) {
        const Word opcode = module.opcode(operation);
        m_hasMatrices |=
            opcode == spv::OpTypeCooperativeMatrixNV || opcode == newer::opTypeCooperativeMatrix;
        if (opcode == spv::OpVariable) {
            noteVariable(operation);
        }
    }

    const bool isMaximal = m_entries.allHave(newer::maximallyReconverges);
    isStructured = !m_entries.isKernel;
    callsReconverge = isMaximal || !isStructured;
    promised = isMaximal ? Level::Divergent
               : m_entries.allHave(spv::ExecutionModeSubgroupUniformControlFlowKHR)
                   ? Level::Subgroup
               : isOnly(spv::ExecutionModelTessellationControl) ? Level::Primitive
                                                                : Level::Uniform;
    killsStandForDemotion = m_entries.isHlsl && isOnly(spv::ExecutionModelFragment);
}

void ShaderModel::noteVariable(OperationId variable) {
    const Word storage = m_module.instruction(variable).arguments.front();
    const OperationId type = m_module.contentType(variable);
    const bool isArray =
        type && isIn(m_module.opcode(type), spv::OpTypeArray, spv::OpTypeRuntimeArray);
    m_hasPushConstants |= storage == spv::StorageClassPushConstant;
    m_hasBufferArrays |= isArray && (storage == spv::StorageClassUniform ||
                                     storage == spv::StorageClassStorageBuffer);
    // OpenGL keeps plain uniforms in the same class as textures, and has arrays of arrays.
    OperationId element = type;
    for (int depth = 0; depth < 8 && element &&
                        isIn(m_module.opcode(element), spv::OpTypeArray, spv::OpTypeRuntimeArray);
         ++depth) {
        element = m_module.memberType(element, 0);
    }
    m_hasHandleArrays |= isArray && isHandle(m_module, element);
    if (isShared(storage)) {
        m_sharedVariables.push_back(variable);
        // Blocks in workgroup memory all lie on top of each other.
        m_sharedVariablesOverlap |= !type || m_module.decoration(type, spv::DecorationBlock);
    }
}

bool ShaderModel::repacks(OperationId operation) const {
    // Vulkan's "invocation repack instructions", with the older forms of the same.
    constexpr std::array<Word, 20> opcodes{spv::OpTraceRayKHR,
                                           spv::OpExecuteCallableKHR,
                                           spv::OpHitObjectTraceRayMotionNV,
                                           spv::OpHitObjectTraceRayNV,
                                           spv::OpHitObjectExecuteShaderNV,
                                           spv::OpReorderThreadWithHitObjectNV,
                                           spv::OpReorderThreadWithHintNV,
                                           newer::opHitObjectReorderExecuteShaderEXT,
                                           newer::opHitObjectTraceReorderExecuteEXT,
                                           newer::opHitObjectTraceMotionReorderExecuteEXT,
                                           newer::opReorderThreadWithHintEXT,
                                           newer::opReorderThreadWithHitObjectEXT,
                                           newer::opHitObjectTraceRayEXT,
                                           newer::opHitObjectTraceRayMotionEXT,
                                           newer::opHitObjectExecuteShaderEXT,
                                           spv::OpReportIntersectionKHR,
                                           spv::OpTraceNV,
                                           spv::OpTraceMotionNV,
                                           spv::OpTraceRayMotionNV,
                                           spv::OpExecuteCallableNV};
    const Word opcode = m_module.opcode(operation);
    return opcode >= opcodes.front() && std::ranges::binary_search(opcodes, opcode);
}

OperationId ShaderModel::memberSource(OperationId value, MemberPath& path) const {
    const auto operands = m_module.operands(value);
    const Words literals = m_module.instruction(value).arguments.subspan(
        std::min(operands.size(), m_module.instruction(value).arguments.size()));
    const auto widthOf = [&](OperationId operand) {
        const Instruction type = m_module.typeOf(operand);
        return type.opcode == spv::OpTypeVector ? type.arguments[1] : 1;
    };
    // Finds a component among vectors and scalars that are laid end to end.
    const auto component = [&](Word position) {
        for (const OperationId operand : operands) {
            if (position < widthOf(operand)) {
                path.assign(widthOf(operand) > 1 ? 1 : 0, position);
                return operand;
            }
            position -= widthOf(operand);
        }
        return OperationId();
    };
    switch (m_isUpstream ? Word{spv::OpNop} : m_module.opcode(value)) {
    case spv::OpCompositeExtract:
        path.insert(path.begin(), literals.begin(), literals.end());
        return operands[0];
    case spv::OpCopyObject:
    case spv::OpCopyLogical:
        return path.empty() ? OperationId() : operands[0];
    case spv::OpBitcast:
    case spv::OpUConvert:
    case spv::OpSConvert:
    case spv::OpConvertUToF:
    case spv::OpConvertSToF:
        // These are no copies, but each component comes from the same one of the operand.
        return !path.empty() && widthOf(value) == widthOf(operands[0]) ? operands[0]
                                                                       : OperationId();
    case spv::OpVectorShuffle:
        return !path.empty() && path[0] < literals.size() ? component(literals[path[0]])
                                                          : OperationId();
    case spv::OpCompositeConstruct:
        if (path.empty() || widthOf(value) > 1) {
            return path.empty() ? OperationId() : component(path[0]);
        }
        if (path[0] < operands.size()) {
            const OperationId member = operands[path[0]];
            path.erase(path.begin());
            return member;
        }
        return {};
    case spv::OpCompositeInsert: {
        const auto [rest, inserted] = std::ranges::mismatch(path, literals);
        if (inserted == literals.end()) {
            path.erase(path.begin(), rest);
            return operands[0];
        }
        return rest == path.end() ? OperationId() : operands[1];
    }
    default:
        return {};
    }
}

bool ShaderModel::isComponentwise(OperationId value) const {
    const Word opcode = m_module.opcode(value);
    return isVector(value) && (isIn(opcode, spv::OpSNegate, spv::OpVectorTimesScalar) ||
                               isIn(opcode, spv::OpLogicalEqual, spv::OpNot) ||
                               isIn(opcode, spv::OpConvertFToU, spv::OpConvertFToS));
}

ExecutionModel::Ending ShaderModel::ending(BlockId block) const {
    switch (const Word opcode = m_module.opcode(m_module.terminator(block))) {
    case spv::OpBranch:
        return Ending::Jump;
    case spv::OpReturn:
    case spv::OpReturnValue:
        return Ending::Return;
    case spv::OpUnreachable:
        return Ending::Unreachable;
    default:
        return findOpcode(opcode) == nullptr               ? Ending::Unknown
               : m_module.blocks[block].successors.empty() ? Ending::Kill
                                                           : Ending::Branch;
    }
}

BlockId ShaderModel::continueTarget(BlockId header) const {
    const Block& block = m_module.blocks[header];
    for (const OperationId operation : block.merge ? block.operations : IndexRange<OperationId>()) {
        if (m_module.opcode(operation) == spv::OpLoopMerge) {
            const BlockId target = m_module.operations[m_module.operands(operation)[1]].block;
            return m_module.functions[block.function].blocks.contains(target) ? target : header;
        }
    }
    return {};
}

bool ShaderModel::isMarker(OperationId annotation) const {
    const Extended extended = m_module.extended(annotation);
    return !m_isUpstream || extended.is("DebugLine") || extended.is("DebugNoLine") ||
           extended.is("DebugScope") || extended.is("DebugNoScope");
}

bool ShaderModel::isWorkgroupBarrier(OperationId operation) const {
    const auto operands = m_module.operands(operation);
    return m_module.opcode(operation) == spv::OpControlBarrier &&
           m_module.literalIndex(operands[0]) == spv::ScopeWorkgroup &&
           (m_module.literalIndex(operands[2]).value_or(0) &
            spv::MemorySemanticsWorkgroupMemoryMask) != 0;
}

ExecutionModel::SharedVariables ShaderModel::sharedVariablesAt(OperationId pointer) const {
    const auto storage = storageClassOf(m_module, pointer);
    if (!storage || (!isShared(*storage) && storage != spv::StorageClassGeneric)) {
        return 0;
    }
    const auto found =
        std::ranges::equal_range(m_sharedVariables, PointerPath(m_module, pointer).base);
    return found.empty() || m_sharedVariablesOverlap
               ? ~SharedVariables{0}
               : SharedVariables{1} << ((found.begin() - m_sharedVariables.begin()) % 64);
}

std::string ShaderModel::accessedName(OperationId operation) const {
    // A texture is loaded, perhaps joined with a sampler or taken from one, and then used.
    for (int link = 0; link < 6 && !m_module.operands(operation).empty(); ++link) {
        if (m_module.role(operation) != Storage::Role::Member) {
            operation = m_module.operands(operation).front();
        }
        if (storageClassOf(m_module, operation)) {
            return PointerPath(m_module, operation).text(m_module);
        }
    }
    return {};
}

std::string ShaderModel::nameInSource(OperationId operation, OperationId about) const {
    const auto pointerOf = [&](OperationId user) {
        return PointerPath(m_module, m_module.operands(user).front());
    };
    const Storage::Role role = m_module.role(operation);
    const std::string name = m_module.names().inSource(about);
    const bool isLocal =
        m_module.role(about) == Storage::Role::Variable || m_module.operations[about].block;
    // glslang copies each argument into a variable called `param`.
    if (isLocal && (name.empty() || name == "param" || name.starts_with("param.var."))) {
        return {};
    }
    if ((role == Storage::Role::Load || role == Storage::Role::Store) &&
        pointerOf(operation).base == about) {
        return pointerOf(operation).text(m_module);
    }
    return name.empty() ? m_module.id(about) : name;
}

} // namespace fixscope::spirv
