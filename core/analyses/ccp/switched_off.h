#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// For each block, whether constant propagation ruled it out in every context. That may be the
/// run's own analysis or its foundation. Empty if it ruled out none.
std::vector<bool> switchedOffBlocks(const History& history);

} // namespace fixscope
