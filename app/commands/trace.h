#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

ExitStatus traceCommand(const Invocation& invocation);

} // namespace fixscope
