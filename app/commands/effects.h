#pragma once

#include "app/cli/invocation.h"

namespace fixscope {

/// Prints each operation's resources, predecessors and successors, and marks the sinks.
ExitStatus effectsCommand(const Invocation& invocation);
/// `why FILE A --before B`
ExitStatus whyBeforeCommand(const Invocation& invocation, const std::string& later);

} // namespace fixscope
