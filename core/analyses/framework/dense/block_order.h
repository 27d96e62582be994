#pragma once

#include "core/ir/control_flow.h"

namespace fixscope::dense {

/// Every block of a function in a reverse postorder in which a loop's body comes before what
/// follows the loop. The blocks that the entry cannot reach come first, since they may lead into
/// the others and never the other way.
std::vector<BlockId> orderBlocks(const ControlFlow& flow);

} // namespace fixscope::dense
