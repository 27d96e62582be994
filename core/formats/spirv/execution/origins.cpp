// Where divergence starts: what SPIR-V says of each instruction.

#include "core/formats/spirv/execution/model.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

using enum Origin::Kind;

/// `stage` is that of the entry point which reads it.
Level levelOfBuiltIn(Word builtIn, Word stage, const EntryPoints& entries) {
    const bool isFragment = stage == spv::ExecutionModelFragment;
    const bool isPatch = stage == spv::ExecutionModelTessellationControl;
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
    case spv::BuiltInMeshViewCountNV:
    case spv::BuiltInMeshViewIndicesNV:
    case spv::BuiltInWarpsPerSMNV:
    case spv::BuiltInSMCountNV:
    case spv::BuiltInLaunchSizeKHR:
        return Level::Uniform;
    case spv::BuiltInSubgroupSize:
        // It may change within a draw, and a kernel's last subgroup may be smaller than the others.
        return entries.hasWorkgroups && !entries.isKernel ? Level::Uniform : Level::Subgroup;
    case spv::BuiltInSubgroupId:
    case spv::BuiltInWarpIDNV:
    case spv::BuiltInSMIDNV:
        return Level::Subgroup;
    case spv::BuiltInPrimitiveId:
    case spv::BuiltInFrontFacing:
    case spv::BuiltInLayer:
    case spv::BuiltInViewportIndex:
    case spv::BuiltInViewIndex:
        return entries.hasWorkgroups   ? Level::Uniform
               : isFragment || isPatch ? Level::Primitive
                                       : Level::Divergent;
    case spv::BuiltInPosition:
    case spv::BuiltInPointSize:
    case spv::BuiltInClipDistance:
    case spv::BuiltInCullDistance:
        return isPatch ? Level::Primitive : Level::Divergent;
    case spv::BuiltInLocalInvocationId:
    case spv::BuiltInLocalInvocationIndex:
    case spv::BuiltInGlobalInvocationId:
    case spv::BuiltInGlobalLinearId:
        return entries.isFlat(0) && entries.isFlat(1) && entries.isFlat(2) ? Level::Uniform
                                                                           : Level::Divergent;
    default:
        return Level::Divergent;
    }
}

bool isInvocationId(const Module& module, OperationId variable) {
    const auto builtIn = module.decoration(variable, spv::DecorationBuiltIn);
    return builtIn && (builtIn->front() == spv::BuiltInLocalInvocationId ||
                       builtIn->front() == spv::BuiltInGlobalInvocationId);
}

/// Whether the optional mask that follows an instruction's first operands has a bit.
bool hasMaskBit(const Instruction& instruction, std::size_t position, Word bit) {
    return instruction.arguments.size() > position && (instruction.arguments[position] & bit) != 0;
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
    if (const auto computed = computedOrigin(m_module, operation, m_entries.hasWorkgroups)) {
        return *computed;
    }
    if (opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead) {
        return ofImageRead(operation);
    }
    if (opcode == spv::OpFunctionCall) {
        return {UnknownCall, Level::Divergent, operands.front()};
    }
    return {isAtomic(opcode) ? Atomic : OwnResult, Level::Divergent};
}

bool ShaderModel::isUniformArgument(OperationId parameter) const {
    const OperationId header = m_module.functions[m_module.functionOf(parameter)].header;
    const auto linkage = m_module.decoration(header, spv::DecorationLinkageAttributes);
    // LLVM's translator exports each kernel, and gives it an entry point that only calls it.
    const auto isThisKernel = [&](const EntryPoints::Entry& entry) {
        return entry.stage == spv::ExecutionModelKernel &&
               (entry.function == header || (linkage && stringIn(*linkage) == entry.name));
    };
    // A caller that picks a texture for each invocation must say so itself.
    return std::ranges::any_of(m_entries.entries, isThisKernel) ||
           (!m_entries.isKernel &&
            storageClassOf(m_module, parameter) == spv::StorageClassUniformConstant) ||
           isHandle(m_module, m_module.definition(m_module.instruction(parameter).type));
}

bool ShaderModel::isUniformMember(OperationId value, const MemberPath& path) const {
    return m_module.opcode(value) == spv::OpLoad && path.size() == 1 && m_entries.isFlat(path[0]) &&
           isInvocationId(m_module, m_module.operands(value).front());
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
                   ? Origin{FlatInput, Level::Primitive, base}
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

Origin ShaderModel::ofLoad(OperationId load) {
    const auto pointer = m_module.operands(load).first(1);
    const PointerPath path(m_module, pointer.front());
    const Origin readOnly{ReadOnly, Level::Uniform, path.base, pointer};
    const auto isBufferBlock = [&](OperationId type) {
        return type && m_module.decoration(type, spv::DecorationBufferBlock);
    };
    const Word storage = storageClassOf(m_module, pointer.front()).value_or(spv::StorageClassMax);
    switch (storage) {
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
    case spv::StorageClassCrossWorkgroup:
        return ofBuffer(load, path,
                        hasMaskBit(m_module.instruction(load), 1, spv::MemoryAccessVolatileMask));
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
        return {Escaped, Level::Divergent, path.base};
    case spv::StorageClassWorkgroup:
    case spv::StorageClassTaskPayloadWorkgroupEXT:
        // A task shader writes the payload, and a workgroup of the mesh shader reads it.
        return isShared(storage) ? Origin{Workgroup, readAtOnce, path.base, pointer} : readOnly;
    case spv::StorageClassShaderRecordBufferKHR:
        // Each ray may hit another record, but a launch has only one for its generation.
        return isOnly(spv::ExecutionModelRayGenerationKHR)
                   ? readOnly
                   : Origin{OwnMemory, Level::Divergent, path.base};
    case spv::StorageClassOutput:
        return {Writable, Level::Divergent, path.base};
    default:
        return {OwnMemory, Level::Divergent, path.base};
    }
}

/// Under the Vulkan memory model, Volatile is on the access rather than on the variable.
Origin ShaderModel::ofBuffer(OperationId read, const PointerPath& path, bool isVolatile) {
    const auto address = m_module.operands(read);
    if (isVolatile || path.decoration(m_module, spv::DecorationVolatile)) {
        return {Volatile, Level::Divergent, path.base};
    }
    if (path.decoration(m_module, spv::DecorationNonWritable)) {
        return {ReadOnly, Level::Uniform, path.base, address};
    }
    if (!m_writes) {
        m_writes.emplace(m_module);
    }
    return m_writes->mayWrite(path) ? Origin{Writable, readAtOnce, path.base, address}
                                    : Origin{Unwritten, divergentOnPaper, path.base, address};
}

Origin ShaderModel::ofInput(const PointerPath& path) const {
    const auto has = [&](Word decoration) { return path.decoration(m_module, decoration); };
    if (path.steps.size() == 1 && m_entries.isFlat(path.steps[0].member.value_or(3)) &&
        isInvocationId(m_module, path.base)) {
        return {Origin::Kind::BuiltIn, Level::Uniform, path.base};
    }
    if (has(spv::DecorationPerTaskNV)) {
        return {ReadOnly, Level::Uniform, path.base};
    }
    const auto builtIn = has(spv::DecorationBuiltIn);
    const bool isFlat = has(spv::DecorationFlat) || has(spv::DecorationPerPrimitiveEXT) ||
                        has(spv::DecorationPerVertexKHR);
    const auto levelIn = [&](Word stage) {
        if (builtIn) {
            return levelOfBuiltIn(builtIn->front(), stage, m_entries);
        }
        // All the invocations of a patch see the same array of vertices.
        return stage == spv::ExecutionModelTessellationControl ||
                       (isFlat && stage == spv::ExecutionModelFragment)
                   ? Level::Primitive
                   : Level::Divergent;
    };
    const auto listings = std::ranges::equal_range(m_entries.stages, path.base, {},
                                                   &std::pair<OperationId, Word>::first);
    Level level = listings.empty() ? levelIn(spv::ExecutionModelFragment) : Level::Uniform;
    for (const auto& [variable, stage] : listings) {
        level = level | levelIn(stage);
    }
    return {builtIn                     ? Origin::Kind::BuiltIn
            : level == Level::Divergent ? Origin::Kind::Input
                                        : FlatInput,
            level, path.base};
}

Origin ShaderModel::ofImageRead(OperationId read) {
    const OperationId image = m_module.operands(read).front();
    const bool isLoaded = m_module.opcode(image) == spv::OpLoad;
    const PointerPath path(m_module, isLoaded ? m_module.operands(image).front() : image);
    const Instruction type = m_module.typeOf(image);
    if (type.opcode == spv::OpTypeImage && type.arguments[1] == spv::DimSubpassData) {
        return {Origin::Kind::Input, Level::Divergent, path.base};
    }
    return ofBuffer(read, path,
                    hasMaskBit(m_module.instruction(read), 2, spv::ImageOperandsVolatileTexelMask));
}

} // namespace fixscope::spirv
