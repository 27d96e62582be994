// What SPIR-V's instructions do to integers and booleans.

#include "core/formats/spirv/module.h"
#include "core/formats/spirv/scalar.h"

#include <algorithm>

namespace fixscope::spirv {
namespace {

struct IntegerOpcode {
    Word opcode;
    IntegerOperation::Kind kind;
    bool isUnsigned = false;
};

constexpr auto integerOpcodes = [] {
    using enum IntegerOperation::Kind;
    using namespace spv;
    return std::to_array<IntegerOpcode>({
        // clang-format off
        {OpCopyObject, Copy}, {OpSConvert, Resize}, {OpBitcast, Resize}, {OpUConvert, ZeroExtend},
        {OpSelect, Select}, {OpIAdd, Add}, {OpISub, Subtract}, {OpIMul, Multiply},
        {OpSDiv, Divide}, {OpUDiv, Divide, true}, {OpSRem, Remainder}, {OpUMod, Remainder, true},
        {OpSNegate, Negate}, {OpBitwiseAnd, And}, {OpLogicalAnd, And}, {OpLogicalOr, Or},
        {OpLogicalNot, Not}, {OpIEqual, Equal}, {OpLogicalEqual, Equal},
        {OpINotEqual, NotEqual}, {OpLogicalNotEqual, NotEqual},
        {OpSLessThan, Less}, {OpULessThan, Less, true},
        {OpSLessThanEqual, LessOrEqual}, {OpULessThanEqual, LessOrEqual, true},
        {OpSGreaterThan, Greater}, {OpUGreaterThan, Greater, true},
        {OpSGreaterThanEqual, GreaterOrEqual}, {OpUGreaterThanEqual, GreaterOrEqual, true},
        // clang-format on
    });
}();

} // namespace

IntegerOperation Module::integerOperation(OperationId operation) const {
    using Kind = IntegerOperation::Kind;
    const OperationKind kind = operations[operation].kind;
    if (kind == OperationKind::Declaration) {
        return {};
    }
    const Instruction declaration = typeOf(operation);
    const auto type = ScalarType::declaredBy(declaration.opcode, declaration.arguments);
    if (!type || type->kind == ScalarType::Float) {
        return {};
    }
    const Word code = opcode(operation);
    const Words words = instruction(operation).arguments;
    if (code == spv::OpConstant && !words.empty()) {
        return {.kind = Kind::Literal,
                .width = type->width,
                .literal = Scalar::fromWords(*type, words).asSigned()};
    }
    if (code == spv::OpConstantNull || code == spv::OpConstantTrue ||
        code == spv::OpConstantFalse) {
        return {.kind = Kind::Literal,
                .width = type->width,
                .literal = code == spv::OpConstantTrue ? 1 : 0};
    }
    const auto* known = std::ranges::find(integerOpcodes, code, &IntegerOpcode::opcode);
    if (kind != OperationKind::Ordinary || known == integerOpcodes.end()) {
        return {.width = type->width};
    }
    return {known->kind, type->width, known->isUnsigned};
}

} // namespace fixscope::spirv
