#pragma once

#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// The shape of the module's newest instruction, given the one that is `written` for it, if any.
/// How its tuples nest is always right. The dimensions of an array that the file leaves to be
/// inferred are known only where they are those of an operand. Throws InputError.
ShapeId resultShape(Module& module, OperationId operation, ShapeId written);

} // namespace fixscope::hlo
