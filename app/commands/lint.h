#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

/// Runs every check that applies on each file, and on each module under each folder. A file that
/// cannot be read is reported, and the others are still checked.
ExitStatus lintCommand(const Invocation& invocation);

} // namespace fixscope
