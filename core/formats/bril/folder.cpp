// Bril's answers to constant propagation. Integers have 64 bits and wrap; floats are IEEE doubles.

#include "core/formats/bril/module.h"

#include <cmath>
#include <map>

namespace fixscope::bril {
namespace {

using Type = Constant::Type;

/// The five comparisons of each type are listed in the same order.
template <typename Number>
Constant compare(Opcode opcode, Opcode equal, Number left, Number right) {
    const std::array answers{left == right, (left < right), (left > right), left <= right,
                             left >= right};
    return Constant::ofBool(
        answers[static_cast<std::size_t>(opcode) - static_cast<std::size_t>(equal)]);
}

Type argumentType(Opcode opcode) {
    return opcode <= Opcode::Ge    ? Type::Int
           : opcode <= Opcode::Or  ? Type::Bool
           : opcode <= Opcode::Cge ? Type::Char
                                   : Type::Float;
}

/// None where running the instruction is an error.
std::optional<Constant> evaluate(Opcode opcode, Constant left, Constant right) {
    if (left.type != argumentType(opcode) || right.type != left.type) {
        return {};
    }
    switch (opcode) {
    case Opcode::Add:
        return Constant{Type::Int, left.bits + right.bits};
    case Opcode::Sub:
        return Constant{Type::Int, left.bits - right.bits};
    case Opcode::Mul:
        return Constant{Type::Int, left.bits * right.bits};
    case Opcode::Div:
        if (right.bits == 0) {
            return {};
        }
        // The least integer over -1 wraps to itself, which the processor would trap on.
        return right.asInt() == -1 ? Constant{Type::Int, 0 - left.bits}
                                   : Constant::ofInt(left.asInt() / right.asInt());
    case Opcode::Not:
        return Constant::ofBool(left.bits == 0);
    case Opcode::And:
        return Constant{Type::Bool, left.bits & right.bits};
    case Opcode::Or:
        return Constant{Type::Bool, left.bits | right.bits};
    case Opcode::Fadd:
        return Constant::ofFloat(left.asFloat() + right.asFloat());
    case Opcode::Fsub:
        return Constant::ofFloat(left.asFloat() - right.asFloat());
    case Opcode::Fmul:
        return Constant::ofFloat(left.asFloat() * right.asFloat());
    case Opcode::Fdiv:
        return Constant::ofFloat(left.asFloat() / right.asFloat());
    default:
        return left.type == Type::Float
                   ? compare(opcode, Opcode::Feq, left.asFloat(), right.asFloat())
                   : compare(opcode, left.type == Type::Int ? Opcode::Eq : Opcode::Ceq,
                             left.asInt(), right.asInt());
    }
}

/// None where the conversion is an error, or would tell one NaN from another.
std::optional<Constant> convert(Opcode opcode, Constant from) {
    if (opcode == Opcode::Char2int || opcode == Opcode::Float2bits) {
        const bool fits = opcode == Opcode::Char2int
                              ? from.type == Type::Char
                              : from.type == Type::Float && !std::isnan(from.asFloat());
        return fits ? std::optional(Constant{Type::Int, from.bits}) : std::nullopt;
    }
    const bool isCharacter = from.bits <= 0x10FFFF && (from.bits < 0xD800 || from.bits > 0xDFFF);
    if (from.type != Type::Int || (opcode == Opcode::Int2char && !isCharacter)) {
        return {};
    }
    return opcode == Opcode::Int2char ? Constant{Type::Char, from.bits}
                                      : Constant::ofFloat(from.asFloat());
}

/// The operand that decides the result whatever the other is.
std::optional<Constant> absorbingOperand(Opcode opcode) {
    if (opcode == Opcode::And || opcode == Opcode::Or) {
        return Constant::ofBool(opcode == Opcode::Or);
    }
    return opcode == Opcode::Mul ? std::optional(Constant::ofInt(0)) : std::nullopt;
}

class BrilFolder final : public Folder {
public:
    explicit BrilFolder(const Module& module) : m_module(module) {}

    Nature nature(OperationId operation) const override {
        switch (const Opcode opcode = m_module.opcode(operation)) {
        case Opcode::Load:
            return Nature::ReadsMemory;
        case Opcode::Alloc:
        case Opcode::Ptradd:
            return Nature::Address;
        case Opcode::Undef:
        case Opcode::Unassigned:
            return Nature::Undefined;
        default:
            return opcode <= Opcode::Bits2float ? Nature::Computed : Nature::Unfoldable;
        }
    }

    ConstantId literal(OperationId operation) override {
        return intern(m_module.statement(operation).literal);
    }

    Result fold(OperationId operation, std::span<const ConstantId> operands) override {
        const Opcode opcode = m_module.opcode(operation);
        if (opcode <= Opcode::Get) {
            return {opcode == Opcode::Const ? literal(operation) : operands.front()};
        }
        const ConstantId left = operands.front();
        const ConstantId right = operands.back();
        if (!left || !right) {
            const ConstantId known = left ? left : right;
            return {known && m_constants[known] == absorbingOperand(opcode) ? known : ConstantId()};
        }
        const auto result = opcode >= Opcode::Char2int
                                ? convert(opcode, m_constants[left])
                                : evaluate(opcode, m_constants[left], m_constants[right]);
        return {result ? intern(*result) : ConstantId(), !result};
    }

    EdgeId takenEdge(BlockId block, ConstantId condition) const override {
        const auto successors = m_module.blocks[block].successors;
        const Constant& value = m_constants[condition];
        if (value.type != Type::Bool) {
            return {};
        }
        return value.bits != 0 ? successors.front() : successors.back();
    }

    std::string text(ConstantId constant, std::size_t /*limit*/) const override {
        return m_constants[constant].text();
    }

private:
    ConstantId intern(Constant constant) {
        const auto [found, isNew] = m_ids.try_emplace(constant, m_constants.size());
        return isNew ? m_constants.add(constant) : found->second;
    }

    const Module& m_module;
    Table<ConstantId, Constant> m_constants;
    std::map<Constant, ConstantId> m_ids;
};

} // namespace

std::unique_ptr<Folder> Module::makeFolder(bool /*upstream*/) const {
    return std::make_unique<BrilFolder>(*this);
}

} // namespace fixscope::bril
