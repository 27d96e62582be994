#pragma once

#include "core/findings/finding.h"

namespace fixscope {

struct Cause {
    OperationId operation;
    std::string text;
};

/// A few links on the way from a finding back to where its fact began, the nearest first.
std::vector<Cause> causeChain(const History& history, const Finding& finding);

} // namespace fixscope
