#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

/// Lists a dump folder's modules and what each pass did, or tells the story of one instruction.
ExitStatus passesCommand(const Invocation& invocation);

} // namespace fixscope
