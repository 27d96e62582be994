#pragma once

#include "core/findings/finding.h"

namespace fixscope {

/// The operations that may touch any resource, weighed by how much they keep from overlapping.
extern const Check effectCheck;

} // namespace fixscope
