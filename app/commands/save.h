#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

ExitStatus saveCommand(const Invocation& invocation);

} // namespace fixscope
