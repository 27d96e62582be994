#pragma once

#include "core/formats/bril/module.h"

namespace fixscope::bril {

/// An operand that names a function, which may come later in the file or not at all.
struct FunctionMention {
    std::size_t operand;
    std::string_view name;
    InputError::Place place;
};

/// Adds a function to the module, but for the operands that it adds to `mentions`. Throws
/// InputError.
void addFunction(Module& module, const FunctionSyntax& syntax,
                 std::vector<FunctionMention>& mentions);

} // namespace fixscope::bril
