#pragma once

// The commands that need Qt. A QApplication must exist.

#include "app/cli/invocation.h"

namespace fixscope {

class Arranger;

/// Shows the window until it is closed or, for --screenshot, until its graph is drawn.
ExitStatus windowCommand(const Invocation& invocation, Arranger& arranger);
ExitStatus renderCommand(const Invocation& invocation, Arranger& arranger);

} // namespace fixscope
