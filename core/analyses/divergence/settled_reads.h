#pragma once

// Shaders often let one invocation write a value to workgroup memory, pass a barrier, and then all
// read it. If no invocation can write the variable again before the next barrier, all that read
// the same place get the same value, although the memory is writable.

#include "core/analyses/framework/sparse/flow.h"
#include "core/ir/execution_model.h"

namespace fixscope::divergence {

/// The loads of workgroup memory for which that is so, in ascending order.
std::vector<sparse::SiteId> settledReads(const sparse::Flow& flow, const ExecutionModel& model);

} // namespace fixscope::divergence
