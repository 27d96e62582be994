#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

ExitStatus compareCommand(const Invocation& invocation);

} // namespace fixscope
