// What Bril's instructions do to integers. Its types are optional and its interpreter ignores them,
// so the operation decides the type wherever it can.

#include "core/formats/bril/module.h"

namespace fixscope::bril {

IntegerOperation Module::integerOperation(OperationId operation) const {
    using enum IntegerOperation::Kind;
    // These are in the order of the opcodes, from Add to Or.
    constexpr std::array kinds{Add,     Subtract,    Multiply,       Divide, Equal, Less,
                               Greater, LessOrEqual, GreaterOrEqual, Not,    And,   Or};
    const Opcode code = opcode(operation);
    if (!assigned(operation) || (code >= Opcode::Fadd && code <= Opcode::Fdiv)) {
        return {};
    }
    if (code >= Opcode::Add && code <= Opcode::Fge) {
        const auto position =
            static_cast<std::size_t>(code) - static_cast<std::size_t>(Opcode::Add);
        return {code <= Opcode::Or ? kinds[position] : Unknown,
                std::uint8_t(code <= Opcode::Div ? 64 : 1)};
    }
    if (code == Opcode::Const) {
        const Constant& constant = statement(operation).literal;
        const std::uint8_t width = constant.type == Constant::Type::Int    ? 64
                                   : constant.type == Constant::Type::Bool ? 1
                                                                           : 0;
        return {
            .kind = width != 0 ? Literal : Unknown, .width = width, .literal = constant.asInt()};
    }
    // What is not declared as something else may be an integer, as with `any`. A merge has no
    // declaration, and the assignments that it joins need not agree.
    const std::string_view type = isImplicit(operation)
                                      ? m_variables[assigned(operation)].sharedType
                                      : statement(operation).type;
    const bool isOther = type == "float" || type == "char" || type.starts_with("ptr<");
    return {code <= Opcode::Get ? Copy : Unknown, std::uint8_t(type == "bool" ? 1
                                                               : isOther      ? 0
                                                                              : 64)};
}

Category Module::category(OperationId operation) const {
    const Opcode code = opcode(operation);
    if (code >= Opcode::Alloc && code <= Opcode::Load) {
        return Category::Memory;
    }
    if (code >= Opcode::Add && code <= Opcode::Fge) {
        return Category::Arithmetic;
    }
    return code >= Opcode::Id && code <= Opcode::Bits2float ? Category::Rearrangement
                                                            : Category::Other;
}

bool Module::isComputation(OperationId operation) const {
    const Opcode code = opcode(operation);
    return (code >= Opcode::Add && code <= Opcode::Bits2float) || code == Opcode::Ptradd;
}

std::optional<Arithmetic::Literal> Module::writtenLiteral(OperationId operation) const {
    using enum Constant::Type;
    if (opcode(operation) != Opcode::Const) {
        return {};
    }
    const Constant& constant = statement(operation).literal;
    return constant.type == Int     ? Literal(constant.asInt())
           : constant.type == Bool  ? Literal(constant.bits != 0)
           : constant.type == Float ? Literal(constant.asFloat())
                                    : Literal();
}

} // namespace fixscope::bril
