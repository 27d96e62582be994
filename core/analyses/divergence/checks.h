#pragma once

#include "core/results/finding.h"

namespace fixscope {

/// Derivatives, barriers and descriptor indices that need more uniformity than they have.
extern const Check shaderCheck;

} // namespace fixscope
