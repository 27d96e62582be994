#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

/// Writes a SPIR-V module with its proven constants substituted.
ExitStatus foldCommand(const Invocation& invocation);

} // namespace fixscope
