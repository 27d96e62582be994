#pragma once

// What an HLO module computes, carries or copies to no purpose. Each finding weighs its bytes.

#include "core/results/finding.h"

namespace fixscope {

extern const Check hloLivenessCheck;
extern const Check hloDataflowCheck;

} // namespace fixscope
