#pragma once

// What SPIR-V's operations compute when they take a composite apart or combine its lanes. Every
// operand may be none or, in an invalid module, of the wrong shape; the result is then none.

#include "core/formats/spirv/constants.h"

namespace fixscope::spirv {

using Operands = std::span<const ConstantId>;

ConstantId extract(const Constants& constants, ConstantId composite, Words indices);
ConstantId insert(Constants& constants, ConstantId object, ConstantId composite, Words indices);
/// A vector built from scalars and smaller vectors.
ConstantId concatenate(Constants& constants, Operands parts);
/// Only the vectors that a component picks from need be constant.
Folder::Result shuffle(Constants& constants, Operands vectors, std::size_t firstLength,
                       Words components);
ConstantId bitcast(Constants& constants, ConstantId operand, ScalarType lane);

ConstantId transpose(Constants& constants, ConstantId matrix);
/// Products are rounded and summed from the first component on.
ConstantId dot(Constants& constants, ConstantId left, ConstantId right);
ConstantId vectorTimesMatrix(Constants& constants, ConstantId vector, ConstantId matrix);
/// Length, Distance, Normalize or Cross of GLSL.std.450.
ConstantId geometry(Constants& constants, Word number, Operands operands);

/// The components of a vector, or the scalar itself. Empty for anything else.
std::vector<Scalar> lanesOf(const Constants& constants, ConstantId constant);
/// The reverse of lanesOf.
ConstantId fromLanes(Constants& constants, std::span<const Scalar> lanes);

} // namespace fixscope::spirv
