#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::dominance {

extern const AnalysisInfo info;

} // namespace fixscope::dominance
