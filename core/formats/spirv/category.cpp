// The sort of work that each instruction does, for the colours and numbers of a data-flow graph.

#include "core/formats/spirv/grammar.h"
#include "core/formats/spirv/module.h"

#include <algorithm>
#include <array>

namespace fixscope::spirv {

Category Module::category(OperationId operation) const {
    // The grammar names a family of instructions alike, so the first prefix that fits decides.
    using enum Category;
    static constexpr auto families = std::to_array<std::pair<std::string_view, Category>>(
        {{"ImageSample", Contraction},
         {"ImageSparseSample", Contraction},
         {"Dot", Contraction},
         {"MatrixTimesVector", Contraction},
         {"MatrixTimesMatrix", Contraction},
         {"VectorTimesMatrix", Contraction},
         {"CooperativeMatrixMulAdd", Contraction},
         {"Group", Communication},
         {"Subgroup", Communication},
         {"ControlBarrier", Communication},
         {"MemoryBarrier", Communication},
         {"Load", Memory},
         {"Store", Memory},
         {"CopyMemory", Memory},
         {"Atomic", Memory},
         {"ImageRead", Memory},
         {"ImageWrite", Memory},
         {"ImageFetch", Memory},
         {"ImageGather", Memory},
         {"Composite", Rearrangement},
         {"VectorShuffle", Rearrangement},
         {"Convert", Rearrangement},
         {"Bitcast", Rearrangement},
         {"CopyObject", Rearrangement},
         {"AccessChain", Rearrangement}});
    const Term* term = findOpcode(opcode(operation));
    const auto found = std::ranges::find_if(families, [&](const auto& family) {
        return term != nullptr && term->name.substr(2).starts_with(family.first);
    });
    return found == families.end() ? Other : found->second;
}

bool Module::isCommutative(OperationId operation) const {
    static constexpr auto opcodes = std::to_array<Word>(
        {spv::OpIAdd, spv::OpFAdd, spv::OpIMul, spv::OpFMul, spv::OpDot, spv::OpBitwiseAnd,
         spv::OpBitwiseOr, spv::OpBitwiseXor, spv::OpLogicalAnd, spv::OpLogicalOr,
         spv::OpLogicalEqual, spv::OpLogicalNotEqual, spv::OpIEqual, spv::OpINotEqual,
         spv::OpFOrdEqual, spv::OpFOrdNotEqual, spv::OpFUnordEqual, spv::OpFUnordNotEqual});
    return std::ranges::find(opcodes, opcode(operation)) != opcodes.end();
}

} // namespace fixscope::spirv
