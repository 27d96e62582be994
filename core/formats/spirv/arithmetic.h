#pragma once

// What SPIR-V's operations compute for one lane of scalars.

#include "core/formats/spirv/scalar.h"

namespace fixscope::spirv {

/// With neither a value nor `undefined`, the operation is not one that we fold.
struct Outcome {
    std::optional<Scalar> value;
    bool undefined = false;

    static Outcome undefinedResult() { return {std::nullopt, true}; }
    /// A NaN counts as undefined: no bit pattern is promised for it, nor that it is a NaN at all.
    static Outcome real(ScalarType type, long double value);
    static Outcome integer(ScalarType type, std::integral auto value) {
        return {Scalar::fromBits(type, static_cast<std::uint64_t>(value))};
    }
};

/// A core instruction whose result has the type `type`.
Outcome evaluateCore(Word opcode, ScalarType type, std::span<const Scalar> operands);
/// An instruction of GLSL.std.450.
Outcome evaluateGlsl(Word number, ScalarType type, std::span<const Scalar> operands);

/// The result of a binary instruction that one operand decides alone, such as `x * 0`.
std::optional<Scalar> absorb(Word opcode, ScalarType type, const Scalar& known, bool isLeft);
/// Whether Vulkan lets devices give results for a core instruction that are far apart.
bool dependsOnDevice(Word opcode, std::span<const Scalar> operands);
/// The same for an instruction of GLSL.std.450.
bool glslDependsOnDevice(Word number, std::span<const Scalar> operands);
/// Whether an integer instruction breaks the promise of NoSignedWrap or of NoUnsignedWrap.
bool wraps(Word opcode, bool isSigned, std::span<const Scalar> operands);

} // namespace fixscope::spirv
