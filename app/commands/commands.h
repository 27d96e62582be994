#pragma once

// The commands that need no Qt. Each throws InputError for what the user must mend.

#include "app/cli/invocation.h"

namespace fixscope {

ExitStatus solveCommand(const Invocation& invocation);
ExitStatus whyCommand(const Invocation& invocation);
ExitStatus listCommand();

} // namespace fixscope
