#include "core/formats/spirv/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fixscope::spirv {
namespace {

Outcome boolean(bool value) {
    return {Scalar::fromBoolean(value)};
}

Outcome floatToInteger(ScalarType type, double value, bool isSigned) {
    const double whole = std::trunc(value);
    const double limit = std::ldexp(1.0, type.width - (isSigned ? 1 : 0));
    if (std::isnan(whole) || whole < (isSigned ? -limit : 0) || whole >= limit) {
        return Outcome::undefinedResult();
    }
    return isSigned ? Outcome::integer(type, static_cast<std::int64_t>(whole))
                    : Outcome::integer(type, static_cast<std::uint64_t>(whole));
}

Outcome quantize(ScalarType type, double value) {
    const double half = Scalar::fromReal({ScalarType::Float, 16}, value).asReal();
    // What is too small to be a normal half becomes a zero of either sign.
    const bool underflows = value != 0 && std::fabs(value) < 0x1p-14;
    // What lies between two halves may become either.
    const bool isRounded = half != value && std::fabs(value) < 0x1p16;
    return underflows || isRounded ? Outcome::undefinedResult() : Outcome::real(type, half);
}

Outcome unaryFloat(Word opcode, ScalarType type, const Scalar& operand) {
    const double x = operand.asReal();
    switch (opcode) {
    case spv::OpFNegate:
        return Outcome::real(type, -x);
    case spv::OpFConvert:
        return Outcome::real(type, x);
    case spv::OpQuantizeToF16:
        return quantize(type, x);
    case spv::OpConvertFToS:
    case spv::OpConvertFToU:
        return floatToInteger(type, x, opcode == spv::OpConvertFToS);
    case spv::OpIsNan:
        return boolean(std::isnan(x));
    case spv::OpIsInf:
        return boolean(std::isinf(x));
    default:
        return {};
    }
}

Outcome unaryInteger(Word opcode, ScalarType type, const Scalar& x) {
    switch (opcode) {
    case spv::OpSNegate:
        return Outcome::integer(type, 0 - x.bits);
    case spv::OpNot:
    case spv::OpLogicalNot:
        return Outcome::integer(type, ~x.bits);
    case spv::OpUConvert:
        return Outcome::integer(type, x.bits);
    case spv::OpSConvert:
        return Outcome::integer(type, x.asSigned());
    case spv::OpConvertUToF:
        return Outcome::real(type, static_cast<long double>(x.bits));
    case spv::OpConvertSToF:
        return Outcome::real(type, static_cast<long double>(x.asSigned()));
    case spv::OpBitCount:
        return Outcome::integer(type, std::popcount(x.bits));
    case spv::OpBitReverse: {
        std::uint64_t reversed = 0;
        for (unsigned bit = 0; bit < type.width; ++bit) {
            reversed = reversed << 1U | (x.bits >> bit & 1U);
        }
        return Outcome::integer(type, reversed);
    }
    default:
        return {};
    }
}

/// A double has more than twice the digits of a float or a half, so rounding a sum, product or
/// quotient to double and then to the type gives what rounding once would.
Outcome binaryFloat(Word opcode, ScalarType type, double x, double y) {
    const bool unordered = std::isunordered(x, y);
    switch (opcode) {
    case spv::OpFAdd:
        return Outcome::real(type, x + y);
    case spv::OpFSub:
        return Outcome::real(type, x - y);
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
        return Outcome::real(type, x * y);
    case spv::OpFDiv:
        return y == 0 ? Outcome::undefinedResult() : Outcome::real(type, x / y);
    case spv::OpFRem:
        return Outcome::real(type, std::fmod(x, y));
    case spv::OpFMod: {
        const double remainder = std::fmod(x, y);
        const bool hasWrongSign = remainder != 0 && std::signbit(remainder) != std::signbit(y);
        return Outcome::real(type, hasWrongSign ? remainder + y : std::copysign(remainder, y));
    }
    case spv::OpFOrdEqual:
        return boolean(x == y);
    case spv::OpFOrdNotEqual:
        return boolean(!unordered && x != y);
    case spv::OpFOrdLessThan:
        return boolean(x < y);
    case spv::OpFOrdGreaterThan:
        return boolean(x > y);
    case spv::OpFOrdLessThanEqual:
        return boolean(x <= y);
    case spv::OpFOrdGreaterThanEqual:
        return boolean(x >= y);
    case spv::OpFUnordEqual:
        return boolean(unordered || x == y);
    case spv::OpFUnordNotEqual:
        return boolean(x != y);
    case spv::OpFUnordLessThan:
        return boolean(unordered || x < y);
    case spv::OpFUnordGreaterThan:
        return boolean(unordered || x > y);
    case spv::OpFUnordLessThanEqual:
        return boolean(unordered || x <= y);
    case spv::OpFUnordGreaterThanEqual:
        return boolean(unordered || x >= y);
    default:
        return {};
    }
}

Outcome divideSigned(Word opcode, ScalarType type, const Scalar& left, const Scalar& right) {
    const std::int64_t x = left.asSigned();
    const std::int64_t y = right.asSigned();
    if (y == 0 || (y == -1 && left.bits == left.type.signBit())) {
        return Outcome::undefinedResult();
    }
    if (opcode == spv::OpSDiv) {
        return Outcome::integer(type, x / y);
    }
    const std::int64_t remainder = x % y;
    const bool takesDivisorSign = opcode == spv::OpSMod && remainder != 0 && (x < 0) != (y < 0);
    return Outcome::integer(type, takesDivisorSign ? remainder + y : remainder);
}

Outcome shift(Word opcode, ScalarType type, const Scalar& x, std::uint64_t distance) {
    if (distance >= x.type.width) {
        return Outcome::undefinedResult();
    }
    if (opcode == spv::OpShiftRightArithmetic) {
        return Outcome::integer(type, x.asSigned() >> distance);
    }
    return Outcome::integer(type, opcode == spv::OpShiftLeftLogical ? x.bits << distance
                                                                    : x.bits >> distance);
}

Outcome binaryInteger(Word opcode, ScalarType type, const Scalar& x, const Scalar& y) {
    switch (opcode) {
    case spv::OpIAdd:
        return Outcome::integer(type, x.bits + y.bits);
    case spv::OpISub:
        return Outcome::integer(type, x.bits - y.bits);
    case spv::OpIMul:
        return Outcome::integer(type, x.bits * y.bits);
    case spv::OpUDiv:
        return y.bits == 0 ? Outcome::undefinedResult() : Outcome::integer(type, x.bits / y.bits);
    case spv::OpUMod:
        return y.bits == 0 ? Outcome::undefinedResult() : Outcome::integer(type, x.bits % y.bits);
    case spv::OpSDiv:
    case spv::OpSRem:
    case spv::OpSMod:
        return divideSigned(opcode, type, x, y);
    case spv::OpShiftLeftLogical:
    case spv::OpShiftRightLogical:
    case spv::OpShiftRightArithmetic:
        return shift(opcode, type, x, y.bits);
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd:
        return Outcome::integer(type, x.bits & y.bits);
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr:
        return Outcome::integer(type, x.bits | y.bits);
    case spv::OpBitwiseXor:
        return Outcome::integer(type, x.bits ^ y.bits);
    case spv::OpIEqual:
    case spv::OpLogicalEqual:
        return boolean(x.bits == y.bits);
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual:
        return boolean(x.bits != y.bits);
    case spv::OpULessThan:
        return boolean(x.bits < y.bits);
    case spv::OpUGreaterThan:
        return boolean(x.bits > y.bits);
    case spv::OpULessThanEqual:
        return boolean(x.bits <= y.bits);
    case spv::OpUGreaterThanEqual:
        return boolean(x.bits >= y.bits);
    case spv::OpSLessThan:
        return boolean(x.asSigned() < y.asSigned());
    case spv::OpSGreaterThan:
        return boolean(x.asSigned() > y.asSigned());
    case spv::OpSLessThanEqual:
        return boolean(x.asSigned() <= y.asSigned());
    case spv::OpSGreaterThanEqual:
        return boolean(x.asSigned() >= y.asSigned());
    default:
        return {};
    }
}

/// The operands end with an offset and a count.
Outcome bitField(Word opcode, ScalarType type, std::span<const Scalar> operands) {
    const std::uint64_t offset = operands[operands.size() - 2].bits;
    const std::uint64_t count = operands.back().bits;
    if (offset > type.width || count > type.width - offset) {
        return Outcome::undefinedResult();
    }
    const std::uint64_t base = operands[0].bits;
    if (count == 0) {
        return Outcome::integer(type, opcode == spv::OpBitFieldInsert ? base : 0);
    }
    const ScalarType field{ScalarType::Integer, static_cast<std::uint8_t>(count)};
    if (opcode == spv::OpBitFieldInsert) {
        const std::uint64_t mask = field.allOnes() << offset;
        return Outcome::integer(type, (base & ~mask) | (operands[1].bits << offset & mask));
    }
    const Scalar extracted = Scalar::fromBits(field, base >> offset);
    return opcode == spv::OpBitFieldSExtract ? Outcome::integer(type, extracted.asSigned())
                                             : Outcome::integer(type, extracted.bits);
}

} // namespace

Outcome Outcome::real(ScalarType type, long double value) {
    if (type.kind != ScalarType::Float) {
        return {};
    }
    return std::isnan(value) ? undefinedResult() : Outcome{Scalar::fromReal(type, value)};
}

Outcome evaluateCore(Word opcode, ScalarType type, std::span<const Scalar> operands) {
    const bool isFloat = !operands.empty() && operands.front().type.kind == ScalarType::Float;
    if (operands.size() == 1) {
        return (isFloat ? unaryFloat : unaryInteger)(opcode, type, operands[0]);
    }
    if (operands.size() == 2) {
        return isFloat ? binaryFloat(opcode, type, operands[0].asReal(), operands[1].asReal())
                       : binaryInteger(opcode, type, operands[0], operands[1]);
    }
    if (opcode == spv::OpSelect && operands.size() == 3) {
        return {operands[operands[0].bits != 0 ? 1 : 2]};
    }
    const bool isBitField = opcode >= spv::OpBitFieldInsert && opcode <= spv::OpBitFieldUExtract;
    return isBitField && operands.size() > 2 ? bitField(opcode, type, operands) : Outcome();
}

std::optional<Scalar> absorb(Word opcode, ScalarType type, const Scalar& known, bool isLeft) {
    const bool isOrdering = opcode >= spv::OpUGreaterThan && opcode <= spv::OpSLessThanEqual;
    const bool isBitwise = opcode == spv::OpBitwiseAnd || opcode == spv::OpBitwiseOr ||
                           opcode == spv::OpLogicalAnd || opcode == spv::OpLogicalOr;
    if (opcode == spv::OpIMul && known.bits == 0) {
        return Scalar{type, 0};
    }
    if (!isOrdering && !isBitwise) {
        return std::nullopt;
    }
    // These are monotone in each operand, so a result that the extremes agree on holds between.
    const auto resultWith = [&](std::uint64_t bits) {
        const Scalar other{known.type, bits};
        return binaryInteger(opcode, type, isLeft ? known : other, isLeft ? other : known).value;
    };
    const auto extremes = {known.type.allOnes(), known.type.signBit(), known.type.signBit() - 1};
    const auto result = resultWith(0);
    const bool agree =
        std::ranges::all_of(extremes, [&](auto x) { return resultWith(x) == result; });
    return agree ? result : std::nullopt;
}

bool wraps(Word opcode, bool isSigned, std::span<const Scalar> operands) {
    __extension__ using Wide = __int128;
    const auto widen = [&](const Scalar& x) {
        return isSigned ? Wide{x.asSigned()} : Wide{x.bits};
    };
    const ScalarType type = operands.front().type;
    const Wide x = widen(operands.front());
    const Wide y = widen(operands.back());
    Wide exact = 0;
    if (opcode == spv::OpIMul || opcode == spv::OpShiftLeftLogical) {
        const Wide factor = opcode == spv::OpIMul ? y : Wide{1} << (operands.back().bits & 63U);
        if (__builtin_mul_overflow(x, factor, &exact)) {
            return true;
        }
    } else {
        exact = opcode == spv::OpIAdd ? x + y : opcode == spv::OpISub ? x - y : -x;
    }
    return exact != widen(Scalar::fromBits(type, static_cast<std::uint64_t>(exact)));
}

} // namespace fixscope::spirv
