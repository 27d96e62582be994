#include "core/formats/spirv/execution/writes.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

/// The member of a buffer's block that a pointer goes into.
Word blockMember(const Module& module, const PointerPath& path) {
    const auto step = std::ranges::find_if(path.steps, [&](const PointerPath::Step& each) {
        return module.opcode(each.type) == spv::OpTypeStruct;
    });
    return step == path.steps.end() ? Module::wholeObject
                                    : step->member.value_or(Module::wholeObject);
}

/// A kernel goes from an argument to an element by arithmetic on the pointer.
OperationId startOf(const Module& module, OperationId pointer) {
    for (int link = 0; link < 64 && derivesPointer(module.opcode(pointer)); ++link) {
        pointer = module.operands(pointer).front();
    }
    return pointer;
}

} // namespace

MemoryWrites::MemoryWrites(const Module& module) : m_module(module) {
    for (const OperationId operation : module.operations.ids()) {
        const Word opcode = module.opcode(operation);
        const auto operands = module.operands(operation);
        if (opcode == spv::OpImageWrite) {
            const bool isLoaded = module.opcode(operands[0]) == spv::OpLoad;
            note(isLoaded ? module.operands(operands[0]).front() : operands[0]);
        } else if (opcode == spv::OpStore || opcode == spv::OpImageTexelPointer) {
            note(operands[0]);
        } else if (module.operations[operation].block && opcode != spv::OpLoad &&
                   opcode != spv::OpArrayLength && opcode != spv::OpFunctionCall &&
                   !derivesPointer(opcode) && opcode != spv::OpPhi &&
                   !isIn(opcode, spv::OpConvertPtrToU, spv::OpBitcast) &&
                   module.operations[operation].kind != OperationKind::Annotation) {
            for (const OperationId operand : operands) {
                if (storageClassOf(module, operand)) {
                    note(operand);
                }
            }
        }
    }
}

void MemoryWrites::note(OperationId pointer) {
    switch (storageClassOf(m_module, pointer).value_or(spv::StorageClassUniformConstant)) {
    case spv::StorageClassUniformConstant:
    case spv::StorageClassUniform:
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer:
    case spv::StorageClassCrossWorkgroup:
    case spv::StorageClassGeneric:
        break;
    default:
        return;
    }
    const PointerPath path(m_module, pointer);
    m_writesAny[sortOf(path.base)] = true;
    if (const auto key = keyOf(path.base)) {
        m_written.emplace(*key, blockMember(m_module, path));
        m_writers.emplace(*key, path.base);
    } else {
        m_writesUnknown[sortOf(path.base)] = true;
    }
}

bool MemoryWrites::mayWrite(const PointerPath& path) const {
    const auto key = keyOf(path.base);
    if (!key || m_module.decoration(path.base, spv::DecorationAliased)) {
        return m_writesAny[sortOf(path.base)];
    }
    // Another variable at the same binding may lay its members out differently.
    const bool hasOtherView = std::any_of(
        m_writers.lower_bound({*key, OperationId(0)}), m_writers.upper_bound({*key, {}}),
        [&](const auto& writer) { return writer.second != path.base; });
    const Word member = hasOtherView ? Module::wholeObject : blockMember(m_module, path);
    const auto first = m_written.lower_bound({*key, 0});
    return m_writesUnknown[sortOf(path.base)] || m_written.contains({*key, member}) ||
           m_written.contains({*key, Module::wholeObject}) ||
           (member == Module::wholeObject && first != m_written.end() && first->first == *key);
}

std::optional<std::uint64_t> MemoryWrites::keyOf(OperationId base) const {
    base = startOf(m_module, base);
    if (const auto binding = m_module.decoration(base, spv::DecorationBinding)) {
        const auto set = m_module.decoration(base, spv::DecorationDescriptorSet);
        return (std::uint64_t{set ? set->front() : 0} + 1) << 32U | binding->front();
    }
    const bool isKernelArgument = m_module.opcode(base) == spv::OpFunctionParameter &&
                                  m_module.functions[m_module.functionOf(base)].isEntryPoint;
    return isKernelArgument || m_module.opcode(base) == spv::OpVariable
               ? std::optional<std::uint64_t>(base.value)
               : std::nullopt;
}

std::size_t MemoryWrites::sortOf(OperationId base) const {
    return storageClassOf(m_module, base).value_or(spv::StorageClassUniformConstant) ==
                   spv::StorageClassUniformConstant
               ? 1
               : 0;
}

} // namespace fixscope::spirv
