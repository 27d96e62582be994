#pragma once

#include <cstddef>
#include <functional>

namespace fixscope {

/// Calls `work` once for each number below `count`, on this thread and one for each other core, and
/// waits for them. If a call throws, this does too, and calls not yet begun are left out.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t index)>& work);

} // namespace fixscope
