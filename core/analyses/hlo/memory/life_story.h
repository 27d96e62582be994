#pragma once

#include "core/results/finding.h"

namespace fixscope::hlo_memory {

/// Tells why a buffer is alive: where it is made, filled, read last and freed.
std::vector<Cause> retell(const History& history, std::span<const Answer> chain);

} // namespace fixscope::hlo_memory
