#pragma once

#include "core/results/finding.h"
#include "core/run/run.h"

namespace fixscope {

/// What a check finds in a run, without what a comment allows or the project has switched off.
std::vector<Finding> openFindings(const Run& run, const Check& check);

} // namespace fixscope
