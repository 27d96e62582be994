// Where divergence starts: what SPIR-V says of each instruction.

#include "core/formats/spirv/execution/model.h"

#include <algorithm>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

using enum Origin::Kind;

/// Instructions whose result is a function of their operands, as ranges of opcodes. Sampling is
/// one of them, since a sampled image cannot change while a shader runs.
constexpr std::array<std::pair<Word, Word>, 28> pureOpcodes{{
    {spv::OpUndef, spv::OpUndef},
    {spv::OpConstantTrue, spv::OpSpecConstantOp},
    {spv::OpVariable, spv::OpImageTexelPointer},
    {spv::OpAccessChain, spv::OpInBoundsPtrAccessChain},
    {spv::OpVectorExtractDynamic, spv::OpImageDrefGather},
    {spv::OpImage, spv::OpFwidthCoarse},
    {spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseTexelsResident},
    {spv::OpSizeOf, spv::OpSizeOf},
    {spv::OpGroupNonUniformBallotBitExtract, spv::OpGroupNonUniformBallotBitExtract},
    {spv::OpGroupNonUniformBallotFindLSB, spv::OpGroupNonUniformBallotFindMSB},
    {spv::OpCopyLogical, spv::OpPtrDiff},
    {4418, 4420}, // Untyped variables and access chains.
    {4423, 4427}, // More of those, and FmaKHR.
    {spv::OpConvertUToAccelerationStructureKHR, spv::OpConvertUToAccelerationStructureKHR},
    {spv::OpSDot, spv::OpSUDotAccSat},
    {4460, 4463}, // CooperativeMatrixLengthKHR, and the replicated composites.
    {4480, 4503}, // Qualcomm's image filters.
    {spv::OpFragmentMaskFetchAMD, spv::OpFragmentFetchAMD},
    {5119, 5119}, // BufferPointerEXT.
    {5158, 5159}, // PoisonKHR and FreezeKHR.
    {spv::OpCooperativeMatrixLengthNV, spv::OpCooperativeMatrixLengthNV},
    {5372, 5379}, // Tensor layouts and views.
    {5382, 5384},
    {spv::OpConvertUToImageNV, 5398}, // Up to RawAccessChainNV.
    {spv::OpUCountLeadingZerosINTEL, spv::OpUMul32x16INTEL},
    {spv::OpExpectKHR, spv::OpExpectKHR},
    {6145, 6145}, // ArithmeticFenceEXT.
    {6916, 6918}, // Mixed-precision dot products.
}};

Level levelOfBuiltIn(Word builtIn, bool isFragment, bool hasWorkgroups) {
    switch (builtIn) {
    case spv::BuiltInNumWorkgroups:
    case spv::BuiltInWorkgroupSize:
    case spv::BuiltInWorkgroupId:
    case spv::BuiltInWorkDim:
    case spv::BuiltInGlobalSize:
    case spv::BuiltInEnqueuedWorkgroupSize:
    case spv::BuiltInGlobalOffset:
    case spv::BuiltInSubgroupMaxSize:
    case spv::BuiltInNumSubgroups:
    case spv::BuiltInNumEnqueuedSubgroups:
    case spv::BuiltInBaseVertex:
    case spv::BuiltInBaseInstance:
    case spv::BuiltInDrawIndex:
    case spv::BuiltInDeviceIndex:
    case spv::BuiltInPatchVertices:
    case spv::BuiltInLaunchSizeKHR:
        return Level::Uniform;
    case spv::BuiltInSubgroupSize:
        // It may change within a draw, but never within a dispatch.
        return hasWorkgroups ? Level::Uniform : Level::Subgroup;
    case spv::BuiltInSubgroupId:
        return Level::Subgroup;
    case spv::BuiltInPrimitiveId:
    case spv::BuiltInFrontFacing:
    case spv::BuiltInLayer:
    case spv::BuiltInViewportIndex:
    case spv::BuiltInViewIndex:
        return isFragment ? Level::Quad : Level::Divergent;
    default:
        return Level::Divergent;
    }
}

bool isAtomic(Word opcode) {
    const Term* term = findOpcode(opcode);
    return term != nullptr && term->name.starts_with("OpAtomic");
}

} // namespace

Origin ShaderModel::origin(OperationId operation) {
    const Word opcode = m_module.opcode(operation);
    const auto operands = m_module.operands(operation);
    if (m_module.operations[operation].kind == OperationKind::Opaque) {
        return {UnknownInstruction, Level::Divergent};
    }
    if (m_isUpstream) {
        return isRead(opcode) ? upstreamRead(operands.front()) : Origin{.operands = operands};
    }
    if (opcode == spv::OpLoad) {
        return ofLoad(operation);
    }
    if (m_module.operations[operation].kind == OperationKind::Annotation) {
        return {};
    }
    if (isPure(operation)) {
        // Even a coarse derivative: a device may compute it as it does a fine one.
        return {.operands = operands};
    }
    if (opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead) {
        return ofImageRead(operation);
    }
    if (opcode == spv::OpFunctionCall) {
        return {UnknownCall, Level::Divergent, operands.front()};
    }
    return ofCollective(operation).value_or(
        Origin{isAtomic(opcode) ? Atomic : OwnResult, Level::Divergent});
}

bool ShaderModel::isPure(OperationId operation) const {
    const Extended extended = m_module.extended(operation);
    if (extended.term == nullptr) {
        const Word opcode = m_module.opcode(operation);
        const auto range = std::ranges::lower_bound(pureOpcodes, opcode, {},
                                                    [](auto opcodes) { return opcodes.second; });
        return range != pureOpcodes.end() && range->first <= opcode;
    }
    if (extended.set == "GLSL.std.450") {
        return !isIn(extended.term->value, GLSLstd450InterpolateAtCentroid,
                     GLSLstd450InterpolateAtOffset);
    }
    const auto isPointer = [&](OperationId operand) {
        return storageClassOf(m_module, operand).has_value();
    };
    return (extended.set == "OpenCL.std" || extended.set == "SPV_AMD_shader_trinary_minmax") &&
           std::ranges::none_of(m_module.operands(operation), isPointer);
}

/// Only the storage class of the variable counts.
Origin ShaderModel::upstreamRead(OperationId pointer) {
    const OperationId base = m_bases.of(pointer);
    if (m_module.opcode(base) != spv::OpVariable) {
        return {UnknownPointer, Level::Divergent, base};
    }
    switch (m_module.instruction(base).arguments.front()) {
    case spv::StorageClassInput:
        return m_module.decoration(base, spv::DecorationFlat)
                   ? Origin{FlatInput, Level::Quad, base}
                   : Origin{Origin::Kind::Input, Level::Divergent, base};
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
    case spv::StorageClassOutput:
    case spv::StorageClassWorkgroup:
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer:
    case spv::StorageClassImage:
    case spv::StorageClassAtomicCounter:
    case spv::StorageClassGeneric:
        return {Writable, Level::Divergent, base};
    default:
        return {AssumedShared, Level::Uniform, base};
    }
}

Origin ShaderModel::ofLoad(OperationId load) const {
    const auto pointer = m_module.operands(load).first(1);
    const PointerPath path(m_module, pointer.front());
    const Origin readOnly{ReadOnly, Level::Uniform, path.base, pointer};
    const auto isBufferBlock = [&](OperationId type) {
        return type && m_module.decoration(type, spv::DecorationBufferBlock);
    };
    switch (storageClassOf(m_module, pointer.front()).value_or(spv::StorageClassMax)) {
    case spv::StorageClassInput: {
        Origin origin = ofInput(path);
        origin.operands = pointer;
        return origin;
    }
    case spv::StorageClassUniformConstant:
    case spv::StorageClassPushConstant:
        return readOnly;
    case spv::StorageClassUniform:
        // Before SPIR-V 1.3, storage buffers were in this class too.
        if (m_module.opcode(path.base) != spv::OpFunctionParameter && !isBufferBlock(path.type) &&
            std::ranges::none_of(path.steps, isBufferBlock, &PointerPath::Step::type)) {
            return readOnly;
        }
        [[fallthrough]];
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer:
        if (decoration(path, spv::DecorationNonWritable) &&
            !decoration(path, spv::DecorationVolatile)) {
            return readOnly;
        }
        return {Writable, Level::Divergent, path.base};
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
        return {Escaped, Level::Divergent, path.base};
    case spv::StorageClassWorkgroup:
        return {Workgroup, Level::Divergent, path.base};
    case spv::StorageClassCrossWorkgroup:
    case spv::StorageClassOutput:
        return {Writable, Level::Divergent, path.base};
    default:
        return {OwnMemory, Level::Divergent, path.base};
    }
}

Origin ShaderModel::ofInput(const PointerPath& path) const {
    const bool isFragment = !std::ranges::binary_search(m_outsideFragment, path.base);
    if (const auto builtIn = decoration(path, spv::DecorationBuiltIn)) {
        return {Origin::Kind::BuiltIn,
                levelOfBuiltIn(builtIn->front(), isFragment, m_hasWorkgroups), path.base};
    }
    const bool isFlat = decoration(path, spv::DecorationFlat) ||
                        decoration(path, spv::DecorationPerPrimitiveEXT) ||
                        decoration(path, spv::DecorationPerVertexKHR);
    return isFlat && isFragment ? Origin{FlatInput, Level::Quad, path.base}
                                : Origin{Origin::Kind::Input, Level::Divergent, path.base};
}

Origin ShaderModel::ofImageRead(OperationId read) const {
    const auto operands = m_module.operands(read);
    const OperationId image = operands.front();
    if (m_module.opcode(image) != spv::OpLoad) {
        return {Writable, Level::Divergent, image};
    }
    const PointerPath path(m_module, m_module.operands(image).front());
    const Instruction type = m_module.typeOf(image);
    if (type.opcode == spv::OpTypeImage && type.arguments[1] == spv::DimSubpassData) {
        return {Origin::Kind::Input, Level::Divergent, path.base};
    }
    return decoration(path, spv::DecorationNonWritable)
               ? Origin{ReadOnly, Level::Uniform, path.base, operands}
               : Origin{Writable, Level::Divergent, path.base};
}

std::optional<Origin> ShaderModel::ofCollective(OperationId operation) const {
    constexpr Word quadAll = 5110;
    constexpr Word quadAny = 5111;
    const Word opcode = m_module.opcode(operation);
    const auto operands = m_module.operands(operation);
    const auto sharedIn = [&](Level level, std::size_t selectors = 0) {
        return Origin{Collective, level, {}, operands.last(selectors)};
    };
    const auto scope = [&] {
        return m_module.literalIndex(operands.front()) == spv::ScopeWorkgroup ? Level::Uniform
                                                                              : Level::Subgroup;
    };
    const auto reduces = [&] {
        return m_module.instruction(operation).arguments[1] == spv::GroupOperationReduce;
    };
    switch (opcode) {
    case spv::OpSubgroupFirstInvocationKHR:
    case spv::OpGroupNonUniformBroadcastFirst:
        return Origin{Collective, Level::Uniform, {}, operands.last(1), Level::Subgroup};
    case spv::OpSubgroupBallotKHR:
    case spv::OpSubgroupAllKHR:
    case spv::OpSubgroupAnyKHR:
    case spv::OpSubgroupAllEqualKHR:
    case spv::OpGroupNonUniformAll:
    case spv::OpGroupNonUniformAny:
    case spv::OpGroupNonUniformAllEqual:
    case spv::OpGroupNonUniformBallot:
        return sharedIn(Level::Subgroup);
    case spv::OpSubgroupReadInvocationKHR:
    case spv::OpGroupNonUniformBroadcast:
    case spv::OpGroupNonUniformShuffle:
        return sharedIn(Level::Subgroup, 1);
    case spv::OpGroupAll:
    case spv::OpGroupAny:
        return sharedIn(scope());
    case spv::OpGroupBroadcast:
        return sharedIn(scope(), 1);
    case spv::OpGroupNonUniformQuadBroadcast:
        return sharedIn(Level::Quad, 1);
    case quadAll:
    case quadAny:
        return sharedIn(Level::Quad);
    case spv::OpGroupNonUniformBallotBitCount:
        return reduces() ? std::optional(Origin{.operands = operands}) : std::nullopt;
    default: {
        const bool isArithmetic =
            isIn(opcode, spv::OpGroupIAdd, spv::OpGroupSMax) ||
            isIn(opcode, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformLogicalXor) ||
            isIn(opcode, spv::OpGroupIAddNonUniformAMD, spv::OpGroupSMaxNonUniformAMD) ||
            isIn(opcode, spv::OpGroupIMulKHR, spv::OpGroupLogicalXorKHR);
        return isArithmetic && reduces() ? std::optional(sharedIn(scope())) : std::nullopt;
    }
    }
}

std::optional<Words> ShaderModel::decoration(const PointerPath& path, Word decoration) const {
    if (const auto own = m_module.decoration(path.base, decoration)) {
        return own;
    }
    for (const auto& [type, index, member] : path.steps) {
        if (member && m_module.opcode(type) == spv::OpTypeStruct) {
            if (const auto found = m_module.decoration(type, decoration, *member)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

} // namespace fixscope::spirv
