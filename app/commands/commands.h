#pragma once

// The commands that need no Qt. Each throws InputError for what the user must correct.

#include "app/cli/invocation.h"

namespace fixscope {

ExitStatus solveCommand(const Invocation& invocation);
ExitStatus summaryCommand(const Invocation& invocation);
ExitStatus whyCommand(const Invocation& invocation);
/// Writes a SPIR-V module with its proven constants substituted.
ExitStatus foldCommand(const Invocation& invocation);
ExitStatus saveCommand(const Invocation& invocation);
ExitStatus traceCommand(const Invocation& invocation);
ExitStatus compareCommand(const Invocation& invocation);
ExitStatus listCommand();

} // namespace fixscope
