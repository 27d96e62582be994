// GLSL.std.450, lane by lane. A function that the specification defines only to some precision is
// computed in double and rounded.

#include "core/formats/spirv/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

Outcome realIf(bool isDefined, ScalarType type, double value) {
    return isDefined ? Outcome::real(type, value) : Outcome::undefinedResult();
}

/// Outside its domain a function gives a NaN, which Outcome::real counts as undefined. The
/// conditions here cover the poles, where it gives an infinity instead.
Outcome unaryFloat(Word number, ScalarType type, double x) {
    const auto real = [&](double value) { return Outcome::real(type, value); };
    switch (number) {
    case GLSLstd450Round:
        // Halves may round either way.
        return realIf(std::fabs(x - std::trunc(x)) != 0.5, type, std::round(x));
    case GLSLstd450RoundEven:
        return real(std::nearbyint(x));
    case GLSLstd450Trunc:
        return real(std::trunc(x));
    case GLSLstd450FAbs:
        return real(std::fabs(x));
    case GLSLstd450FSign:
        return real(x > 0 ? 1 : x < 0 ? -1 : x);
    case GLSLstd450Floor:
        return real(std::floor(x));
    case GLSLstd450Ceil:
        return real(std::ceil(x));
    case GLSLstd450Fract:
        return real(x - std::floor(x));
    case GLSLstd450Radians:
        return real(x * std::numbers::pi / 180);
    case GLSLstd450Degrees:
        return real(x * 180 / std::numbers::pi);
    case GLSLstd450Sin:
        return real(std::sin(x));
    case GLSLstd450Cos:
        return real(std::cos(x));
    case GLSLstd450Tan:
        return real(std::tan(x));
    case GLSLstd450Asin:
        return real(std::asin(x));
    case GLSLstd450Acos:
        return real(std::acos(x));
    case GLSLstd450Atan:
        return real(std::atan(x));
    case GLSLstd450Sinh:
        return real(std::sinh(x));
    case GLSLstd450Cosh:
        return real(std::cosh(x));
    case GLSLstd450Tanh:
        return real(std::tanh(x));
    case GLSLstd450Asinh:
        return real(std::asinh(x));
    case GLSLstd450Acosh:
        return real(std::acosh(x));
    case GLSLstd450Atanh:
        return realIf(std::fabs(x) < 1, type, std::atanh(x));
    case GLSLstd450Exp:
        return real(std::exp(x));
    case GLSLstd450Exp2:
        return real(std::exp2(x));
    case GLSLstd450Log:
        return realIf(x > 0, type, std::log(x));
    case GLSLstd450Log2:
        return realIf(x > 0, type, std::log2(x));
    case GLSLstd450Sqrt:
        return real(std::sqrt(x));
    case GLSLstd450InverseSqrt:
        return realIf(x > 0, type, 1 / std::sqrt(x));
    default:
        return {};
    }
}

Outcome binaryGlsl(Word number, ScalarType type, double x, double y) {
    const bool isOrdered = !std::isunordered(x, y);
    switch (number) {
    case GLSLstd450Atan2:
        return realIf(x != 0 || y != 0, type, std::atan2(x, y));
    case GLSLstd450Pow:
        return realIf(x > 0 || (x == 0 && y > 0), type, std::pow(x, y));
    case GLSLstd450FMin:
        return realIf(isOrdered, type, std::min(x, y));
    case GLSLstd450FMax:
        return realIf(isOrdered, type, std::max(x, y));
    case GLSLstd450NMin:
        return Outcome::real(type, std::isnan(x) ? y : std::min(x, y));
    case GLSLstd450NMax:
        return Outcome::real(type, std::isnan(x) ? y : std::max(x, y));
    case GLSLstd450Step:
        return Outcome::real(type, y < x ? 0 : 1);
    default:
        return {};
    }
}

Outcome ternaryFloat(Word number, ScalarType type, double x, double y, double z) {
    const auto rounded = [&](double value) { return Scalar::fromReal(type, value).asReal(); };
    switch (number) {
    case GLSLstd450FClamp:
        return realIf(y <= z, type, std::min(std::max(x, y), z));
    case GLSLstd450NClamp:
        return realIf(y <= z, type, std::fmin(std::fmax(x, y), z));
    case GLSLstd450FMix:
        return Outcome::real(type, rounded(x * rounded(1 - z)) + rounded(y * z));
    case GLSLstd450SmoothStep: {
        const double t = std::clamp((z - x) / (y - x), 0.0, 1.0);
        return realIf(x < y, type, t * t * (3 - 2 * t));
    }
    case GLSLstd450Fma:
        // It may be fused or not, so only a result that both ways give is certain.
        return realIf(rounded(std::fma(x, y, z)) == rounded(rounded(x * y) + z), type,
                      std::fma(x, y, z));
    default:
        return {};
    }
}

Outcome unaryIntegerGlsl(Word number, ScalarType type, const Scalar& x) {
    const auto highestBit = [](std::uint64_t bits) { return 63 - std::countl_zero(bits); };
    const bool isNegative = x.asSigned() < 0;
    switch (number) {
    case GLSLstd450SAbs:
        return Outcome::integer(type, isNegative ? 0 - x.bits : x.bits);
    case GLSLstd450SSign:
        return Outcome::integer(type, std::clamp<std::int64_t>(x.asSigned(), -1, 1));
    case GLSLstd450FindILsb:
        return Outcome::integer(type, x.bits == 0 ? -1 : std::countr_zero(x.bits));
    case GLSLstd450FindUMsb:
        return Outcome::integer(type, highestBit(x.bits));
    case GLSLstd450FindSMsb:
        return Outcome::integer(type, highestBit(isNegative ? x.bits ^ x.type.allOnes() : x.bits));
    default:
        return {};
    }
}

Outcome boundInteger(Word number, ScalarType type, std::span<const Scalar> operands) {
    const bool isSigned =
        number == GLSLstd450SMin || number == GLSLstd450SMax || number == GLSLstd450SClamp;
    const auto less = [&](const Scalar& x, const Scalar& y) {
        return isSigned ? x.asSigned() < y.asSigned() : x.bits < y.bits;
    };
    switch (number) {
    case GLSLstd450SMin:
    case GLSLstd450UMin:
        return Outcome::integer(type, std::min(operands[0], operands[1], less).bits);
    case GLSLstd450SMax:
    case GLSLstd450UMax:
        return Outcome::integer(type, std::max(operands[0], operands[1], less).bits);
    case GLSLstd450SClamp:
    case GLSLstd450UClamp:
        if (operands.size() != 3 || less(operands[2], operands[1])) {
            return Outcome::undefinedResult();
        }
        return Outcome::integer(type, std::clamp(operands[0], operands[1], operands[2], less).bits);
    default:
        return {};
    }
}

} // namespace

Outcome evaluateGlsl(Word number, ScalarType type, std::span<const Scalar> operands) {
    if (operands.empty() || operands.size() > 3) {
        return {};
    }
    if (operands[0].type.kind != ScalarType::Float) {
        return operands.size() == 1 ? unaryIntegerGlsl(number, type, operands[0])
                                    : boundInteger(number, type, operands);
    }
    const double x = operands[0].asReal();
    if (operands.size() == 1) {
        return unaryFloat(number, type, x);
    }
    const double y = operands[1].asReal();
    return operands.size() == 2 ? binaryGlsl(number, type, x, y)
                                : ternaryFloat(number, type, x, y, operands[2].asReal());
}

} // namespace fixscope::spirv
