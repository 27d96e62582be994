#include "core/formats/spirv/execution/writes.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

/// The members of structs that a pointer goes through. Elements of arrays are not told apart.
std::vector<Word> membersOf(const Module& module, const PointerPath& path) {
    std::vector<Word> members;
    for (const PointerPath::Step& step : path.steps) {
        if (module.opcode(step.type) == spv::OpTypeStruct) {
            members.push_back(step.member.value_or(0));
        }
    }
    return members;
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
        m_written[*key].emplace(layoutOf(path), membersOf(m_module, path));
    } else {
        m_writesUnknown[sortOf(path.base)] = true;
    }
}

bool MemoryWrites::mayWrite(const PointerPath& path) const {
    const auto key = keyOf(path.base);
    if (!key || m_module.decoration(path.base, spv::DecorationAliased)) {
        return m_writesAny[sortOf(path.base)];
    }
    const auto written = m_written.find(*key);
    const std::vector<Word> members = membersOf(m_module, path);
    // Another variable at the same binding may lay its members out differently.
    const auto overlaps = [&](const Write& write) {
        const auto [own, other] = std::ranges::mismatch(members, write.second);
        return write.first != layoutOf(path) || own == members.end() || other == write.second.end();
    };
    return m_writesUnknown[sortOf(path.base)] ||
           (written != m_written.end() && std::ranges::any_of(written->second, overlaps));
}

std::optional<std::uint64_t> MemoryWrites::keyOf(OperationId base) const {
    base = startOf(m_module, base);
    if (const OperationId type = m_module.contentType(base);
        type && storageClassOf(m_module, base) == spv::StorageClassPhysicalStorageBuffer &&
        m_module.opcode(type) == spv::OpTypeStruct) {
        return type.value;
    }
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
