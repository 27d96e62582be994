// What a shader's summary counts: accesses to memory, and the sizes of values.

#include "core/formats/spirv/execution/model.h"

#include <fmt/format.h>

namespace fixscope::spirv {

MemoryAccess ShaderModel::memoryAccess(OperationId operation) const {
    using Kind = MemoryAccess::Kind;
    using Space = MemoryAccess::Space;
    const Word opcode = m_module.opcode(operation);
    const auto operands = m_module.operands(operation);
    if (opcode == spv::OpImageWrite || (isRead(opcode) && opcode != spv::OpLoad)) {
        const bool samples = m_module.typeOf(operands[0]).opcode == spv::OpTypeSampledImage;
        return {opcode == spv::OpImageWrite ? Kind::Store
                : samples                   ? Kind::Sample
                                            : Kind::Load,
                Space::Image, operands.first(2)};
    }
    const Kind kind = opcode == spv::OpLoad    ? Kind::Load
                      : opcode == spv::OpStore ? Kind::Store
                      : isAtomic(opcode)       ? Kind::Atomic
                                               : Kind::None;
    switch (kind == Kind::None
                ? Word{spv::StorageClassMax}
                : storageClassOf(m_module, operands[0]).value_or(spv::StorageClassMax)) {
    case spv::StorageClassUniform:
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer:
    case spv::StorageClassCrossWorkgroup:
    case spv::StorageClassGeneric:
        return {kind, Space::Buffer, operands.first(1)};
    case spv::StorageClassImage:
        return {kind, Space::Image, operands.first(1)};
    case spv::StorageClassWorkgroup:
    case spv::StorageClassTaskPayloadWorkgroupEXT:
        return {kind, Space::Shared, operands.first(1)};
    default:
        return {};
    }
}

std::uint64_t ShaderModel::scalarsOf(OperationId value) const {
    return scalarsOfType(m_module.definition(m_module.instruction(value).type));
}

std::uint64_t ShaderModel::measure(OperationId type) const {
    constexpr std::uint64_t most = std::uint64_t{1} << 30U;
    const Words words = m_module.instruction(type).arguments;
    switch (m_module.opcode(type)) {
    case spv::OpTypeBool:
        return 1;
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
        return words[0] > 32 ? 2 : 1;
    case spv::OpTypePointer:
        return words[0] == spv::StorageClassPhysicalStorageBuffer ||
                       words[0] == spv::StorageClassCrossWorkgroup
                   ? 2
                   : 0;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
        return std::min(most,
                        m_module.memberCount(type) * scalarsOfType(m_module.memberType(type, 0)));
    case spv::OpTypeStruct: {
        std::uint64_t sum = 0;
        for (const Word member : words) {
            sum += scalarsOfType(m_module.definition(member));
        }
        return std::min(most, sum);
    }
    default:
        return 0;
    }
}

std::string ShaderModel::launch() const {
    if (m_entries.entries.size() != 1) {
        return m_entries.entries.empty() ? "library"
                                         : fmt::format("{} entry points", m_entries.entries.size());
    }
    const EntryPoints::Entry& entry = m_entries.entries.front();
    constexpr std::array classic{"vertex",
                                 "tessellation control",
                                 "tessellation evaluation",
                                 "geometry",
                                 "fragment",
                                 "compute",
                                 "kernel"};
    constexpr std::array rays{"ray generation", "intersection", "any hit",
                              "closest hit",    "miss",         "callable"};
    const Word ray = entry.stage - spv::ExecutionModelRayGenerationKHR;
    const bool isTask =
        entry.stage == spv::ExecutionModelTaskEXT || entry.stage == spv::ExecutionModelTaskNV;
    std::string text = entry.stage < classic.size() ? classic[entry.stage]
                       : ray < rays.size()          ? rays[ray]
                       : isTask                     ? "task"
                       : entry.hasWorkgroups()      ? "mesh"
                                                    : "shader";
    const auto& [x, y, z] = entry.workgroupSize;
    if (x != 0 && y != 0 && z != 0) {
        text += z > 1   ? fmt::format(", {} × {} × {}", x, y, z)
                : y > 1 ? fmt::format(", {} × {}", x, y)
                        : fmt::format(", {} wide", x);
    }
    return text;
}

} // namespace fixscope::spirv
