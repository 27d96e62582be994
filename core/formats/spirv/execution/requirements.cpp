// Every instruction that needs uniform control or a uniform operand.

#include "core/formats/spirv/execution/model.h"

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
    {spv::OpImageSampleImplicitLod, 87, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSampleDrefImplicitLod, 89, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSampleProjImplicitLod, 91, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSampleProjDrefImplicitLod, 93, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageQueryLod, 105, Need::Derivative, Group::Derivative, 0, core},
    {spv::OpDPdx, spv::OpFwidthCoarse, Need::Derivative, Group::Derivative, 0, core},
    {spv::OpControlBarrier, 224, Need::Barrier, Group::Execution, 0, core},
    {spv::OpGroupAsyncCopy, 259, Need::GroupOperation, Group::Execution, 0x1E, core},
    {spv::OpGroupWaitEvents, spv::OpGroupAny, Need::GroupOperation, Group::Execution, 0, core},
    {spv::OpGroupBroadcast, 263, Need::GroupOperation, Group::Execution, operandAt(2), core},
    {spv::OpGroupIAdd, spv::OpGroupSMax, Need::GroupOperation, Group::Execution, 0, core},
    {spv::OpGroupReserveReadPipePackets, spv::OpGroupCommitWritePipe, Need::GroupOperation,
     Group::Execution, 0, core},
    {spv::OpImageSparseSampleImplicitLod, 305, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSparseSampleDrefImplicitLod, 307, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSparseSampleProjImplicitLod, 309, Need::Sample, Group::Derivative, 0, core},
    {spv::OpImageSparseSampleProjDrefImplicitLod, 311, Need::Sample, Group::Derivative, 0, core},
    {spv::OpMemoryNamedBarrier, 329, Need::Barrier, Group::Subgroup, 0, core},
    {spv::OpGroupNonUniformBroadcast, 337, Need::None, Group::Execution, operandAt(2), core},
    {spv::OpGroupNonUniformInverseBallot, 340, Need::None, Group::Execution, operandAt(1), core},
    {spv::OpGroupNonUniformQuadBroadcast, 365, Need::None, Group::Quad, operandAt(2), core},
    {spv::OpGroupNonUniformRotateKHR, 4431, Need::None, Group::Execution, operandAt(2),
     "SPV_KHR_subgroup_rotate"},
    {spv::OpSubgroupReadInvocationKHR, 4432, Need::None, Group::Subgroup, operandAt(1),
     "SPV_KHR_shader_ballot"},
    {4434, 4434, Need::GroupOperation, Group::Execution, 0x3E, "SPV_KHR_untyped_pointers"},
    {4457, 4459, Need::CooperativeMatrix, Group::Matrix, allOperands, "SPV_KHR_cooperative_matrix"},
    {spv::OpImageSampleFootprintNV, 5283, Need::Sample, Group::Derivative, 0,
     "SPV_NV_shader_image_footprint"},
    {5293, 5293, Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {spv::OpEmitMeshTasksEXT, spv::OpSetMeshOutputsEXT, Need::MeshOutput, Group::Workgroup, 0,
     "SPV_EXT_mesh_shader"},
    {spv::OpCooperativeMatrixLoadNV, spv::OpCooperativeMatrixMulAddNV, Need::CooperativeMatrix,
     Group::Matrix, allOperands, "SPV_NV_cooperative_matrix"},
    {5366, 5366, Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {5367, 5368, Need::CooperativeMatrix, Group::Matrix, allOperands, "SPV_NV_cooperative_matrix2"},
    {5369, 5369, Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {5390, 5390, Need::CooperativeMatrix, Group::Matrix, 0, "SPV_NV_cooperative_matrix2"},
    {spv::OpSubgroupBlockReadINTEL, spv::OpSubgroupBlockWriteINTEL, Need::GroupOperation,
     Group::Subgroup, operandAt(0), "SPV_INTEL_subgroups"},
    {spv::OpSubgroupImageBlockReadINTEL, spv::OpSubgroupImageBlockWriteINTEL, Need::GroupOperation,
     Group::Subgroup, 0x3, "SPV_INTEL_subgroups"},
    {spv::OpSubgroupImageMediaBlockReadINTEL, spv::OpSubgroupImageMediaBlockWriteINTEL,
     Need::GroupOperation, Group::Subgroup, 0, "SPV_INTEL_media_block_io"},
    {spv::OpControlBarrierArriveINTEL, spv::OpControlBarrierWaitINTEL, Need::Barrier,
     Group::Execution, 0, "SPV_INTEL_split_barrier"},
    {6231, 6235, Need::GroupOperation, Group::Subgroup, 0, "SPV_INTEL_2d_block_io"},
    {6237, 6237, Need::GroupOperation, Group::Subgroup, 0,
     "SPV_INTEL_subgroup_matrix_multiply_accumulate"},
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

Requirement ShaderModel::pushConstantRequirement(OperationId chain) const {
    if (storageClassOf(m_module, chain) != spv::StorageClassPushConstant) {
        return {};
    }
    Requirement requirement{Need::PushConstantIndex,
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
    Requirement requirement{
        Need::DescriptorIndex, Level::Subgroup, {}, "VUID-RuntimeSpirv-subgroupSize-10149"};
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
    // Look for a mark that is on the way from the index, and was lost before the access.
    std::vector way{resource};
    for (std::size_t next = 0; next < std::min<std::size_t>(way.size(), 16); ++next) {
        const Word link = m_module.opcode(way[next]);
        if (derivesPointer(link) || link == spv::OpLoad || link == spv::OpSampledImage ||
            link == spv::OpImage) {
            const auto operands = m_module.operands(way[next]);
            way.insert(way.end(), operands.begin(), operands.end());
        }
    }
    if (std::ranges::any_of(way, isMarked)) {
        // HLSL has no way to mark more than the index. DXC carries that along, and glslang does
        // not.
        constexpr Word glslangGenerator = 8;
        if (m_entries.isHlsl && m_module.words()[2] >> 16U == glslangGenerator) {
            return {};
        }
        requirement.kind = Need::MisplacedNonUniform;
    }
    return requirement;
}

} // namespace fixscope::spirv
