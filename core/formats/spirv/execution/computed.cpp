// The instructions whose result follows from their operands, or from those of other invocations.

#include "core/formats/spirv/execution/model.h"
#include "core/formats/spirv/execution/newer_opcodes.h"

#include <algorithm>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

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

bool isPure(const Module& module, OperationId operation) {
    const Extended extended = module.extended(operation);
    if (extended.term == nullptr) {
        const Word opcode = module.opcode(operation);
        const auto range = std::ranges::lower_bound(pureOpcodes, opcode, {},
                                                    [](auto opcodes) { return opcodes.second; });
        return range != pureOpcodes.end() && range->first <= opcode;
    }
    if (extended.set == "GLSL.std.450") {
        return !isIn(extended.term->value, GLSLstd450InterpolateAtCentroid,
                     GLSLstd450InterpolateAtOffset);
    }
    const auto isPointer = [&](OperationId operand) {
        return storageClassOf(module, operand).has_value();
    };
    return (extended.set == "OpenCL.std" || extended.set == "SPV_AMD_shader_trinary_minmax") &&
           std::ranges::none_of(module.operands(operation), isPointer);
}

std::optional<Origin> collectiveOrigin(const Module& module, OperationId operation,
                                       bool hasWorkgroups) {
    constexpr Word quadAll = 5110;
    constexpr Word quadAny = 5111;
    const Word opcode = module.opcode(operation);
    const auto operands = module.operands(operation);
    const auto sharedIn = [&](Level level, std::size_t selectors = 0) {
        return Origin{Origin::Kind::Collective, level, {}, operands.last(selectors)};
    };
    const auto scope = [&] {
        return module.literalIndex(operands.front()) == spv::ScopeWorkgroup ? Level::Uniform
                                                                            : Level::Subgroup;
    };
    const auto reduces = [&] {
        return module.instruction(operation).arguments[1] == spv::GroupOperationReduce;
    };
    switch (opcode) {
    case spv::OpSubgroupFirstInvocationKHR:
    case spv::OpGroupNonUniformBroadcastFirst:
    case spv::OpSubgroupAllKHR:
    case spv::OpSubgroupAnyKHR:
    case spv::OpSubgroupAllEqualKHR:
    case spv::OpGroupNonUniformAll:
    case spv::OpGroupNonUniformAny:
    case spv::OpGroupNonUniformAllEqual:
        // Without workgroups a subgroup may span draws, and so mix values that are uniform in each.
        return hasWorkgroups
                   ? Origin{Origin::Kind::Collective, {}, {}, operands.last(1), Level::Subgroup}
                   : sharedIn(Level::Subgroup);
    case spv::OpSubgroupBallotKHR:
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
    case newer::opCooperativeMatrixReduceNV: {
        // Reduced over both rows and columns, a matrix has the same value in every element.
        constexpr Word rowAndColumn = 3;
        const Words type = module.typeOf(operation).arguments;
        const OperationId held = type.size() > 1 ? module.definition(type[1]) : OperationId();
        const bool isWide = held && module.literalIndex(held) == spv::ScopeWorkgroup;
        return (module.instruction(operation).arguments[1] & rowAndColumn) == rowAndColumn
                   ? std::optional(sharedIn(isWide ? Level::Uniform : Level::Subgroup))
                   : std::nullopt;
    }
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

} // namespace

std::optional<Origin> computedOrigin(const Module& module, OperationId operation,
                                     bool hasWorkgroups) {
    // Even a coarse derivative is as its operand: a device may compute it as it does a fine one.
    return isPure(module, operation) ? Origin{.operands = module.operands(operation)}
                                     : collectiveOrigin(module, operation, hasWorkgroups);
}

} // namespace fixscope::spirv
