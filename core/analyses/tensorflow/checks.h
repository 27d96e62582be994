#pragma once

#include "core/results/finding.h"

namespace fixscope {

/// The operations that may touch any resource, weighed by how much they keep from overlapping.
extern const Check effectCheck;

} // namespace fixscope
