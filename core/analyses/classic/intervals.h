#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::intervals {

extern const AnalysisInfo info;

} // namespace fixscope::intervals
