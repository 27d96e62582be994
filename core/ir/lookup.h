#pragma once

// Finding what a user names. A name may be an id or a friendly name, with or without its sigil.
// Both functions throw InputError, and for an ambiguous name they list the choices.

#include "core/ir/program.h"

namespace fixscope {

FunctionId findFunction(const Program& program, std::string_view name);
/// `name` may be written SCOPE/NAME. Otherwise it is looked for in `scope`, if there is one.
OperationId findOperation(const Program& program, std::string_view name, FunctionId scope = {});

/// The operations on a line that is written FILE:LINE, where FILE is the end of the path of a
/// source or of the module itself. Empty if the text is not of that form, or names neither. Throws
/// InputError for a line that has no operation.
std::vector<OperationId> findLine(const Program& program, std::string_view place,
                                  std::string_view modulePath);

} // namespace fixscope
