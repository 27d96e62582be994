#pragma once

#include "core/results/finding.h"

namespace fixscope {

/// A few links on the way from a finding back to where its fact began, the nearest first.
std::vector<Cause> causeChain(const History& history, const Check& check, const Finding& finding);

} // namespace fixscope
