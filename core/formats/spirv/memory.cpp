#include "core/formats/spirv/memory.h"

#include "core/formats/spirv/names.h"
#include "core/support/text.h"

#include <ranges>

namespace fixscope::spirv {

bool isRead(Word opcode) {
    // The sparse projective samples are reserved opcodes that no module may use.
    return opcode == spv::OpLoad || isIn(opcode, spv::OpImageSampleImplicitLod, spv::OpImageRead) ||
           isIn(opcode, spv::OpImageSparseSampleImplicitLod,
                spv::OpImageSparseSampleDrefExplicitLod) ||
           isIn(opcode, spv::OpImageSparseFetch, spv::OpImageSparseDrefGather) ||
           opcode == spv::OpImageSparseRead;
}

bool isAtomic(Word opcode) {
    return isIn(opcode, spv::OpAtomicLoad, spv::OpAtomicXor) ||
           isIn(opcode, spv::OpAtomicFlagTestAndSet, spv::OpAtomicFlagClear) ||
           isIn(opcode, spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT) ||
           opcode == spv::OpAtomicFAddEXT;
}

bool derivesPointer(Word opcode) {
    return opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
           opcode == spv::OpPtrAccessChain || opcode == spv::OpInBoundsPtrAccessChain ||
           opcode == spv::OpImageTexelPointer || opcode == spv::OpCopyObject;
}

std::optional<Word> storageClassOf(const Module& module, OperationId pointer) {
    const Instruction type = module.typeOf(pointer);
    if (type.opcode != spv::OpTypePointer && type.opcode != newer::opTypeUntypedPointer) {
        return std::nullopt;
    }
    return type.arguments.front();
}

bool isHandle(const Module& module, OperationId type) {
    return type && (isIn(module.opcode(type), spv::OpTypeImage, spv::OpTypeSampledImage) ||
                    module.opcode(type) == spv::OpTypeAccelerationStructureKHR);
}

PointerPath::PointerPath(const Module& module, OperationId pointer) : base(pointer) {
    // No real chain is this long, and one in an invalid module may be a circle.
    constexpr std::size_t mostLinks = 64;
    std::vector<OperationId> links;
    while (
        links.size() < mostLinks && !module.operands(base).empty() &&
        (module.role(base) == Storage::Role::Member || module.opcode(base) == spv::OpCopyObject)) {
        base = module.operands(links.emplace_back(base)).front();
    }
    type = module.contentType(base);
    for (const OperationId link : std::views::reverse(links)) {
        for (const OperationId index : module.operands(link).subspan(1)) {
            if (!type) {
                return;
            }
            steps.push_back({type, index, module.literalIndex(index)});
            type = module.memberType(type, steps.back().member.value_or(0));
        }
    }
}

std::string PointerPath::text(const Module& module) const {
    std::string text(withoutSigil(module.names().inSource(base)));
    for (const Step& step : steps) {
        text += step.member ? module.memberName(step.type, *step.member) : "[…]";
    }
    // The members of a block that has no name are written alone.
    if (text.starts_with('.') && (text[1] < '0' || text[1] > '9')) {
        return text.substr(1);
    }
    return module.names().inSource(base).empty() ? module.id(base) + text : text;
}

std::optional<Words> PointerPath::decoration(const Module& module, Word decoration) const {
    if (const auto own = module.decoration(base, decoration)) {
        return own;
    }
    for (const auto& [composite, index, member] : steps) {
        if (member && module.opcode(composite) == spv::OpTypeStruct) {
            if (const auto found = module.decoration(composite, decoration, *member)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

OperationId PointerBases::of(OperationId pointer) {
    m_chain.clear();
    while (!m_bases[pointer]) {
        // Until the end is found each link is its own base, which stops a chain that is a circle.
        m_bases[pointer] = pointer;
        m_chain.push_back(pointer);
        if (derivesPointer(m_module.opcode(pointer)) && !m_module.operands(pointer).empty()) {
            pointer = m_module.operands(pointer).front();
        }
    }
    const OperationId base = m_bases[pointer];
    for (const OperationId link : m_chain) {
        m_bases[link] = base;
    }
    return base;
}

} // namespace fixscope::spirv
