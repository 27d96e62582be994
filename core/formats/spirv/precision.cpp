// Where Vulkan promises less of an operation than SPIR-V does: see "Precision and Operation of
// SPIR-V Instructions" in its SPIR-V environment.

#include "core/formats/spirv/arithmetic.h"

#include <cmath>
#include <numbers>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

/// A remainder is only as precise as x - y * floor(x / y), whose quotient may be a few units in
/// the last place out, and whose product may be rounded or fused.
bool isRemainderCertain(bool truncates, ScalarType type, double x, double y) {
    const auto whole = [&](double value) {
        return truncates ? std::trunc(value) : std::floor(value);
    };
    const auto fits = [&](double value) { return Scalar::fromReal(type, value).asReal() == value; };
    const double slack = type.width == 16 ? 0x1p-8 : 0x1p-21;
    const double quotient = whole(x / y);
    return whole(x / y * (1 - slack)) == whole(x / y * (1 + slack)) && fits(y * quotient) &&
           std::fma(y, quotient, -(y * quotient)) == 0 && fits(x - y * quotient);
}

} // namespace

bool dependsOnDevice(Word opcode, std::span<const Scalar> operands) {
    if (operands.size() != 2) {
        return false;
    }
    const Scalar& x = operands[0];
    const Scalar& y = operands[1];
    switch (opcode) {
    case spv::OpSRem:
    case spv::OpSMod:
        return x.asSigned() < 0 || y.asSigned() < 0;
    case spv::OpFRem:
    case spv::OpFMod:
        return !isRemainderCertain(opcode == spv::OpFRem, x.type, x.asReal(), y.asReal());
    case spv::OpFDiv:
        // A device may multiply by the reciprocal, and flush that to zero.
        return y.type.width != 64 &&
               std::fabs(y.asReal()) > (y.type.width == 16 ? 0x1p14 : 0x1p126);
    default:
        return false;
    }
}

bool glslDependsOnDevice(Word number, std::span<const Scalar> operands) {
    return isIn(number, GLSLstd450Sin, GLSLstd450Tan) && !operands.empty() &&
           std::fabs(operands[0].asReal()) > static_cast<double>(std::numbers::pi_v<float>);
}

} // namespace fixscope::spirv
