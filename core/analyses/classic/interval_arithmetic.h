#pragma once

#include "core/ir/arithmetic.h"
#include "core/lattices/interval.h"

#include <array>

namespace fixscope::dense {

/// An operation's operands, of which there are at most three.
using Operands = std::array<Interval, 3>;

/// All that the result's type and the program's promises allow.
Interval declaredRange(const IntegerOperation& operation);

/// An interval that holds every result for operands in the given ones, none of which is empty. If
/// a result may wrap round, that is the whole range of its type.
Interval evaluate(const IntegerOperation& operation, const Operands& operands);

/// What is left of the operands once a boolean operation is known to have given `outcome`.
Operands assume(const IntegerOperation& operation, bool outcome, Operands operands);

} // namespace fixscope::dense
