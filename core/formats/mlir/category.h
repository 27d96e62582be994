#pragma once

#include "core/ir/program.h"

namespace fixscope::mlir {

/// Guesses from an operation's name, which is all that every dialect has. It only picks a colour.
Category categoryOf(std::string_view operation);

} // namespace fixscope::mlir
