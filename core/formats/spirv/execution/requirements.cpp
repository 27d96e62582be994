// Every instruction that needs uniform control or a uniform operand.

#include "core/formats/spirv/execution/model.h"
#include "core/formats/spirv/execution/newer_opcodes.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

using Need = Requirement::Kind;

/// Which invocations must agree.
enum class Group : std::uint8_t {
    Derivative,
    Quad,
    Subgroup,
    Workgroup,
    Execution, ///< The scope that the first operand names.
    Matrix,    ///< The scope of the cooperative matrix that it works on.
};

struct Demand {
    Word first;
    Word last;
    /// What needs uniform control, if anything does.
    Need kind;
    Group group;
    /// A bit for each operand that must be uniform, counting only ids. Matrices never need to be.
    std::uint16_t operands;
    std::string_view source;
};

constexpr std::uint16_t allOperands = 0xFFFF;
constexpr std::uint16_t operandAt(unsigned position) {
    return static_cast<std::uint16_t>(1U << position);
}

constexpr std::string_view core = "SPIR-V 1.6";

/// In the order of the opcodes.
constexpr auto demands = std::to_array<Demand>({
    {spv::OpImageSampleImplicitLod, spv::OpImageSampleImplicitLod, Need::Sample, Group::Derivative,
     0, core},
    {spv::OpImageSampleDrefImplicitLod, spv::OpImageSampleDrefImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageSampleProjImplicitLod, spv::OpImageSampleProjImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageSampleProjDrefImplicitLod, spv::OpImageSampleProjDrefImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageQueryLod, spv::OpImageQueryLod, Need::Derivative, Group::Derivative, 0, core},
    {spv::OpDPdx, spv::OpFwidthCoarse, Need::Derivative, Group::Derivative, 0, core},
    {spv::OpControlBarrier, spv::OpControlBarrier, Need::Barrier, Group::Execution, 0, core},
    {spv::OpGroupAsyncCopy, spv::OpGroupAsyncCopy, Need::GroupOperation, Group::Execution, 0x1E,
     core},
    {spv::OpGroupWaitEvents, spv::OpGroupAny, Need::GroupOperation, Group::Execution, 0, core},
    {spv::OpGroupBroadcast, spv::OpGroupBroadcast, Need::GroupOperation, Group::Execution,
     operandAt(2), core},
    {spv::OpGroupIAdd, spv::OpGroupSMax, Need::GroupOperation, Group::Execution, 0, core},
    {spv::OpGroupReserveReadPipePackets, spv::OpGroupCommitWritePipe, Need::GroupOperation,
     Group::Execution, 0, core},
    {spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseSampleImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageSparseSampleDrefImplicitLod, spv::OpImageSparseSampleDrefImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageSparseSampleProjImplicitLod, spv::OpImageSparseSampleProjImplicitLod, Need::Sample,
     Group::Derivative, 0, core},
    {spv::OpImageSparseSampleProjDrefImplicitLod, spv::OpImageSparseSampleProjDrefImplicitLod,
     Need::Sample, Group::Derivative, 0, core},
    {spv::OpMemoryNamedBarrier, spv::OpMemoryNamedBarrier, Need::Barrier, Group::Subgroup, 0, core},
    {spv::OpGroupNonUniformBroadcast, spv::OpGroupNonUniformBroadcast, Need::None, Group::Execution,
     operandAt(2), core},
    {spv::OpGroupNonUniformInverseBallot, spv::OpGroupNonUniformInverseBallot, Need::None,
     Group::Execution, operandAt(1), core},
    {spv::OpGroupNonUniformQuadBroadcast, spv::OpGroupNonUniformQuadBroadcast, Need::None,
     Group::Quad, operandAt(2), core},
    {spv::OpGroupNonUniformRotateKHR, spv::OpGroupNonUniformRotateKHR, Need::None, Group::Execution,
     operandAt(2), "SPV_KHR_subgroup_rotate"},
    {spv::OpSubgroupReadInvocationKHR, spv::OpSubgroupReadInvocationKHR, Need::None,
     Group::Subgroup, operandAt(1), "SPV_KHR_shader_ballot"},
    {newer::opUntypedGroupAsyncCopyKHR, newer::opUntypedGroupAsyncCopyKHR, Need::GroupOperation,
     Group::Execution, 0x3E, "SPV_KHR_untyped_pointers"},
    {newer::opCooperativeMatrixLoadKHR, newer::opCooperativeMatrixMulAddKHR,
     Need::CooperativeMatrix, Group::Matrix, allOperands, "SPV_KHR_cooperative_matrix"},
    {spv::OpImageSampleFootprintNV, spv::OpImageSampleFootprintNV, Need::Sample, Group::Derivative,
     0, "SPV_NV_shader_image_footprint"},
    {newer::opCooperativeMatrixConvertNV, newer::opCooperativeMatrixConvertNV,
     Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {spv::OpEmitMeshTasksEXT, spv::OpSetMeshOutputsEXT, Need::MeshOutput, Group::Workgroup, 0,
     "SPV_EXT_mesh_shader"},
    {spv::OpCooperativeMatrixLoadNV, spv::OpCooperativeMatrixMulAddNV, Need::CooperativeMatrix,
     Group::Matrix, allOperands, "SPV_NV_cooperative_matrix"},
    {newer::opCooperativeMatrixReduceNV, newer::opCooperativeMatrixReduceNV,
     Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {newer::opCooperativeMatrixLoadTensorNV, newer::opCooperativeMatrixStoreTensorNV,
     Need::CooperativeMatrix, Group::Matrix, allOperands, "SPV_NV_cooperative_matrix2"},
    {newer::opCooperativeMatrixPerElementOpNV, newer::opCooperativeMatrixPerElementOpNV,
     Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {newer::opCooperativeMatrixTransposeNV, newer::opCooperativeMatrixTransposeNV,
     Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {spv::OpSubgroupBlockReadINTEL, spv::OpSubgroupBlockWriteINTEL, Need::GroupOperation,
     Group::Subgroup, operandAt(0), "SPV_INTEL_subgroups"},
    {spv::OpSubgroupImageBlockReadINTEL, spv::OpSubgroupImageBlockWriteINTEL, Need::GroupOperation,
     Group::Subgroup, 0x3, "SPV_INTEL_subgroups"},
    {spv::OpSubgroupImageMediaBlockReadINTEL, spv::OpSubgroupImageMediaBlockWriteINTEL,
     Need::GroupOperation, Group::Subgroup, 0, "SPV_INTEL_media_block_io"},
    {spv::OpControlBarrierArriveINTEL, spv::OpControlBarrierWaitINTEL, Need::Barrier,
     Group::Execution, 0, "SPV_INTEL_split_barrier"},
    {newer::opSubgroup2DBlockLoadINTEL, newer::opSubgroup2DBlockStoreINTEL, Need::GroupOperation,
     Group::Subgroup, 0, "SPV_INTEL_2d_block_io"},
    {newer::opSubgroupMatrixMultiplyAccumulateINTEL, newer::opSubgroupMatrixMultiplyAccumulateINTEL,
     Need::GroupOperation, Group::Subgroup, 0, "SPV_INTEL_subgroup_matrix_multiply_accumulate"},
    {spv::OpGroupIMulKHR, spv::OpGroupLogicalXorKHR, Need::GroupOperation, Group::Execution, 0,
     "SPV_KHR_uniform_group_instructions"},
});
static_assert(std::ranges::is_sorted(demands, {}, &Demand::first));

/// Arithmetic and conversions are collective too when they work on a cooperative matrix.
constexpr Demand matrixArithmetic{spv::OpConvertFToU,
                                  spv::OpMatrixTimesScalar,
                                  Need::CooperativeMatrix,
                                  Group::Matrix,
                                  0,
                                  "SPV_KHR_cooperative_matrix"};

const Demand* demandOf(Word opcode) {
    const auto* found = std::ranges::lower_bound(demands, opcode, {}, &Demand::last);
    return found != demands.end() && found->first <= opcode ? found : nullptr;
}

bool isMatrix(const Module& module, OperationId value) {
    const Word type = module.typeOf(value).opcode;
    return type == spv::OpTypeCooperativeMatrixNV || type == newer::opTypeCooperativeMatrix;
}

/// A scope that a specialization constant gives is taken to be `otherwise`.
Level levelOfScope(const Module& module, OperationId scope, Level otherwise) {
    const auto number = scope ? module.literalIndex(scope) : std::nullopt;
    return !number                          ? otherwise
           : number == spv::ScopeInvocation ? Level::Divergent
           : number == spv::ScopeSubgroup   ? Level::Subgroup
                                            : Level::Uniform;
}

Uniformity boundOf(const Module& module, const EntryPoints& entries, OperationId operation,
                   Group group) {
    const auto operands = module.operands(operation);
    switch (group) {
    case Group::Derivative:
        // A fragment shader's derivative group is the whole primitive, unless it asks for quads.
        return {entries.hasWorkgroups || entries.allHave(newer::quadDerivatives) ? Level::Quad
                                                                                 : Level::Primitive,
                Level::Quad};
    case Group::Quad:
        return Level::Quad;
    case Group::Subgroup:
        return Level::Subgroup;
    case Group::Workgroup:
        return Level::Uniform;
    case Group::Execution: {
        const Level level = levelOfScope(module, operands[0], Level::Uniform);
        const bool isPatch =
            level == Level::Uniform && entries.isOnly(spv::ExecutionModelTessellationControl);
        return isPatch ? Level::Primitive : level;
    }
    default: {
        const auto found =
            std::ranges::find_if(operands, [&](OperationId id) { return isMatrix(module, id); });
        const OperationId matrix = found == operands.end() ? operation : *found;
        return isMatrix(module, matrix)
                   ? levelOfScope(module, module.definition(module.typeOf(matrix).arguments[1]),
                                  Level::Subgroup)
                   : Level::Divergent;
    }
    }
}

} // namespace

Requirement ShaderModel::controlRequirement(OperationId operation) const {
    const auto [opcode, type, result, words] = m_module.instruction(operation);
    const bool isArithmetic =
        m_hasMatrices && isIn(opcode, matrixArithmetic.first, matrixArithmetic.last);
    const Demand* demand = isArithmetic ? &matrixArithmetic : demandOf(opcode);
    if (demand == nullptr || demand->kind == Need::None) {
        return {};
    }
    if (m_isUpstream) {
        const bool isChecked = demand->group == Group::Derivative && demand->source == core &&
                               opcode != spv::OpImageQueryLod;
        return isChecked ? Requirement{demand->kind, Level::Quad, {}, core} : Requirement();
    }
    if (opcode == spv::OpImageSampleFootprintNV && words.size() > 4 &&
        (words[4] & (spv::ImageOperandsLodMask | spv::ImageOperandsGradMask)) != 0) {
        return {};
    }
    Uniformity bound = boundOf(m_module, m_entries, operation, demand->group);
    // SPIR-V leaves a subgroup's barrier to the client, and GLSL has it wait only for the active.
    if (demand->kind == Need::Barrier && bound == Level::Subgroup && !m_entries.isKernel) {
        bound.actual = Level::Divergent;
    }
    return {demand->kind, bound, {}, demand->source};
}

Requirement ShaderModel::operandRequirement(OperationId operation) const {
    const auto operands = m_module.operands(operation);
    if (m_isUpstream || operands.empty() ||
        m_module.operations[operation].kind == OperationKind::Annotation) {
        return {};
    }
    if (m_module.role(operation) == Storage::Role::Member) {
        return m_hasPushConstants ? pushConstantRequirement(operation) : Requirement();
    }
    const Demand* demand = demandOf(m_module.opcode(operation));
    if (demand == nullptr || demand->operands == 0) {
        return m_hasHandleArrays || m_hasBufferArrays ? descriptorRequirement(operation)
                                                      : Requirement();
    }
    Requirement requirement{
        Need::Operand, boundOf(m_module, m_entries, operation, demand->group), {}, demand->source};
    for (unsigned position = 0; position < std::min<std::size_t>(operands.size(), 16); ++position) {
        if ((demand->operands & operandAt(position)) != 0 &&
            !isMatrix(m_module, operands[position])) {
            requirement.operands.push_back(operands[position]);
        }
    }
    return requirement;
}

} // namespace fixscope::spirv
