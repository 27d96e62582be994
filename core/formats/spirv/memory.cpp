#include "core/formats/spirv/memory.h"

namespace fixscope::spirv {

bool isRead(Word opcode) {
    const auto isIn = [&](Word first, Word last) { return opcode >= first && opcode <= last; };
    // The sparse projective samples are reserved opcodes that no module may use.
    return opcode == spv::OpLoad || isIn(spv::OpImageSampleImplicitLod, spv::OpImageRead) ||
           isIn(spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseSampleDrefExplicitLod) ||
           isIn(spv::OpImageSparseFetch, spv::OpImageSparseDrefGather) ||
           opcode == spv::OpImageSparseRead;
}

bool derivesPointer(Word opcode) {
    return opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
           opcode == spv::OpPtrAccessChain || opcode == spv::OpInBoundsPtrAccessChain ||
           opcode == spv::OpImageTexelPointer || opcode == spv::OpCopyObject;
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
