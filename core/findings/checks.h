#pragma once

#include "core/analyses/registry.h"
#include "core/findings/finding.h"

namespace fixscope {

/// Those whose analysis applies to the program.
std::vector<const Check*> checksFor(const Program& program);

} // namespace fixscope
