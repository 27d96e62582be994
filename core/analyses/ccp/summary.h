#pragma once

#include "core/results/summary.h"

namespace fixscope::ccp {

/// Which branches are decided, what cannot run, and which variables are constant.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::ccp
