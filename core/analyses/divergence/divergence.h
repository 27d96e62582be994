#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::divergence {

extern const AnalysisInfo info;

} // namespace fixscope::divergence
