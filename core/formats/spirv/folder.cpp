// SPIR-V's answers to constant propagation.

#include "core/formats/spirv/calculator.h"
#include "core/formats/spirv/composites.h"
#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/memory.h"
#include "core/formats/spirv/specialization.h"

#include <algorithm>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

bool isComputed(Word opcode) {
    return isIn(opcode, spv::OpVectorExtractDynamic, spv::OpTranspose) ||
           isIn(opcode, spv::OpConvertFToU, spv::OpQuantizeToF16) || opcode == spv::OpBitcast ||
           isIn(opcode, spv::OpSNegate, spv::OpDot) || isIn(opcode, spv::OpAny, spv::OpIsInf) ||
           isIn(opcode, spv::OpLogicalEqual, spv::OpFUnordGreaterThanEqual) ||
           isIn(opcode, spv::OpShiftRightLogical, spv::OpBitCount) ||
           opcode == spv::OpCopyLogical || opcode == newer::opCompositeConstructReplicate;
}

/// The number of a GLSL.std.450 instruction that writes no memory.
std::optional<Word> glslFunction(const Module& module, OperationId operation) {
    const Extended extended = module.extended(operation);
    if (extended.set != "GLSL.std.450" || extended.term == nullptr) {
        return {};
    }
    const Word number = extended.term->value;
    return number == GLSLstd450Modf || number == GLSLstd450Frexp ? std::nullopt
                                                                 : std::optional(number);
}

bool upstreamFolds(Word opcode) {
    constexpr std::array<Word, 10> never{spv::OpBitcast,
                                         spv::OpAll,
                                         spv::OpAny,
                                         spv::OpIsNan,
                                         spv::OpIsInf,
                                         spv::OpFRem,
                                         spv::OpMatrixTimesScalar,
                                         spv::OpMatrixTimesMatrix,
                                         spv::OpOuterProduct,
                                         spv::OpVectorInsertDynamic};
    return std::ranges::find(never, opcode) == never.end() &&
           !isIn(opcode, spv::OpBitFieldInsert, spv::OpBitCount);
}

bool upstreamFoldsGlsl(Word number) {
    return isIn(number, GLSLstd450Sin, GLSLstd450Atan) ||
           isIn(number, GLSLstd450Atan2, GLSLstd450Sqrt) ||
           isIn(number, GLSLstd450FMin, GLSLstd450FMix) ||
           isIn(number, GLSLstd450NMin, GLSLstd450NClamp);
}

class ModuleFolder final : public Folder {
public:
    ModuleFolder(const Module& module, bool upstream)
        : m_module(module), m_constants(module, upstream), m_upstream(upstream),
          m_calculator(module, m_constants, upstream) {}

    Nature nature(OperationId operation) const override {
        const Word opcode = m_module.opcode(operation);
        if (m_upstream && opcode == spv::OpSelect) {
            // Upstream knows a select only as one of its integer and boolean operations.
            const auto type = m_constants.laneType(m_module.instruction(operation).type);
            return type && type->kind != ScalarType::Float ? Nature::Computed : Nature::Unfoldable;
        }
        if (isComputed(opcode)) {
            return !m_upstream || upstreamFolds(opcode) ? Nature::Computed : Nature::Unfoldable;
        }
        if (const auto number = glslFunction(m_module, operation)) {
            return !m_upstream || upstreamFoldsGlsl(*number) ? Nature::Computed
                                                             : Nature::Unfoldable;
        }
        if (isRead(opcode)) {
            return Nature::ReadsMemory;
        }
        if (derivesPointer(opcode) ||
            m_module.operations[operation].kind == OperationKind::Variable) {
            return Nature::Address;
        }
        if (opcode == spv::OpUndef || opcode == newer::opPoison) {
            return Nature::Undefined;
        }
        return isSpecializable(opcode) ? Nature::Specializable : Nature::Unfoldable;
    }

    ConstantId literal(OperationId operation) override {
        const bool isHidden =
            m_upstream && !m_isSpecialized && isSpecializable(m_module.opcode(operation));
        return isHidden ? ConstantId() : m_constants.declaredBy(operation);
    }

    Result fold(OperationId operation, Operands operands) override {
        if (operands.empty()) {
            return {};
        }
        const auto [opcode, type, result, arguments] = unwrapped(m_module, operation);
        const Instruction declaration = m_module.definingInstruction(type);
        switch (opcode) {
        case spv::OpCopyObject:
        case spv::OpCopyLogical:
            return {operands[0]};
        case spv::OpCompositeExtract:
            return {operands[0] ? extract(m_constants, operands[0], arguments.subspan(1))
                                : extractFromSpecializable(arguments[0], arguments.subspan(1))};
        case spv::OpCompositeInsert:
            return {insert(m_constants, operands[0], operands[1], arguments.subspan(2))};
        case spv::OpCompositeConstruct:
            if (declaration.opcode == spv::OpTypeVector) {
                return {concatenate(m_constants, operands)};
            }
            return {isIn(declaration.opcode, spv::OpTypeMatrix, spv::OpTypeStruct)
                        ? m_constants.add({operands.begin(), operands.end()})
                        : ConstantId()};
        case newer::opCompositeConstructReplicate:
            return {m_constants.addRepeated(type, operands[0])};
        case spv::OpVectorShuffle:
            if (lengthOf(arguments[0]) == 0 || (m_upstream && (!operands[0] || !operands[1]))) {
                return {};
            }
            return shuffle(m_constants, operands, lengthOf(arguments[0]), arguments.subspan(2));
        case spv::OpVectorExtractDynamic:
        case spv::OpVectorInsertDynamic:
            return foldDynamicIndex(operands);
        case spv::OpTranspose:
            return {transpose(m_constants, operands[0])};
        case spv::OpSelect:
            if (const ConstantId chosen = select(operands)) {
                return {chosen};
            }
            break;
        default:
            break;
        }
        const Result calculated = m_calculator.calculate(operation, operands);
        // A device may flush a denormal to zero wherever it does arithmetic.
        const auto mayBeFlushed = [&](ConstantId constant) { return holdsDenormal(constant); };
        const bool isUncertain =
            !m_upstream && calculated.constant && opcode != spv::OpBitcast &&
            opcode != spv::OpSelect &&
            (mayBeFlushed(calculated.constant) || std::ranges::any_of(operands, mayBeFlushed));
        return isUncertain ? Result{{}, true} : calculated;
    }

    EdgeId takenEdge(BlockId block, ConstantId condition) const override {
        const OperationId branch = m_module.terminator(block);
        const auto targets = m_module.operands(branch);
        const Scalar* value = m_constants.scalar(condition);
        OperationId target;
        if (value != nullptr && m_module.opcode(branch) == spv::OpBranchConditional) {
            target = targets[value->bits != 0 ? 1 : 2];
        } else if (value != nullptr && m_module.opcode(branch) == spv::OpSwitch) {
            Decoder decoder(m_module);
            const auto cases = decoder.decode(branch).subspan(2);
            target = targets[1];
            for (std::size_t pair = 0; pair < cases.size(); pair += 2) {
                if (Scalar::fromWords(value->type, cases[pair].words) == *value) {
                    target = m_module.definition(cases[pair + 1].words.front());
                    break;
                }
            }
        }
        return target ? m_module.edgeBetween(block, m_module.operations[target].block) : EdgeId();
    }

    std::string text(ConstantId constant, std::size_t limit) const override {
        return m_constants.text(constant, limit);
    }

    ConstantId parse(OperationId operation, std::string_view text) override {
        return m_constants.parse(m_module.instruction(operation).type, text);
    }

    void specialize(std::span<const std::string> settings) override {
        m_isSpecialized = true;
        applySpecializations(m_module, settings, m_constants, *this);
    }

    ConstantId member(ConstantId composite, std::uint32_t index) const override {
        return extract(m_constants, composite, {&index, 1});
    }

    ConstantId compose(Operands members) override {
        return m_constants.add({members.begin(), members.end()});
    }

    std::optional<std::uint32_t> asIndex(ConstantId constant) const override {
        const Scalar* index = m_constants.scalar(constant);
        return index != nullptr && index->bits <= UINT32_MAX
                   ? std::optional(static_cast<std::uint32_t>(index->bits))
                   : std::nullopt;
    }

    const Constants& constants() const { return m_constants; }

private:
    /// The number of components in the vector `id`, or 0 if we do not know its type.
    std::size_t lengthOf(Word id) const {
        const auto type = m_module.definingInstruction(m_module.definingInstruction(id).type);
        return type.opcode == spv::OpTypeVector ? type.arguments[1] : 0;
    }

    /// Of a scalar, a vector or a matrix.
    bool holdsDenormal(ConstantId constant) const {
        const auto isDenormal = [&](ConstantId lane) {
            const Scalar* scalar = m_constants.scalar(lane);
            return scalar != nullptr && scalar->isDenormal();
        };
        return isDenormal(constant) ||
               std::ranges::any_of(m_constants.members(constant), [&](ConstantId member) {
                   return isDenormal(member) ||
                          std::ranges::any_of(m_constants.members(member), isDenormal);
               });
    }

    /// Specializing a composite replaces only those members that are specializable themselves.
    ConstantId extractFromSpecializable(Word composite, Words indices) const {
        for (; !indices.empty(); indices = indices.subspan(1)) {
            const Instruction parent = m_module.definingInstruction(composite);
            if (parent.opcode != spv::OpSpecConstantComposite ||
                indices.front() >= parent.arguments.size()) {
                break;
            }
            composite = parent.arguments[indices.front()];
        }
        return extract(m_constants, m_constants.declaredBy(m_module.definition(composite)),
                       indices);
    }

    Result foldDynamicIndex(Operands operands) {
        const Scalar* index = m_constants.scalar(operands.back());
        if (index == nullptr || !operands[0]) {
            return {};
        }
        if (index->bits >= m_constants.members(operands[0]).size()) {
            return {{}, true};
        }
        const std::array path{static_cast<Word>(index->bits)};
        return {operands.size() == 2 ? extract(m_constants, operands[0], path)
                                     : insert(m_constants, operands[1], operands[0], path)};
    }

    ConstantId select(Operands operands) const {
        if (m_upstream && std::ranges::count(operands, ConstantId()) != 0) {
            return {};
        }
        if (const Scalar* condition = m_constants.scalar(operands[0])) {
            return operands[condition->bits != 0 ? 1 : 2];
        }
        return operands[1] == operands[2] ? operands[1] : ConstantId();
    }

    const Module& m_module;
    Constants m_constants;
    bool m_upstream;
    Calculator m_calculator;
    bool m_isSpecialized = false;
};

} // namespace

const Constants& constantsOf(const Folder& folder) {
    return dynamic_cast<const ModuleFolder&>(folder).constants();
}

bool Module::isComputation(OperationId operation) const {
    const Word code = opcode(operation);
    return (isComputed(code) && code != spv::OpCopyObject) || glslFunction(*this, operation) ||
           code == spv::OpAccessChain || code == spv::OpInBoundsAccessChain;
}

std::unique_ptr<Folder> Module::makeFolder(bool upstream) const {
    return std::make_unique<ModuleFolder>(*this, upstream);
}

} // namespace fixscope::spirv
