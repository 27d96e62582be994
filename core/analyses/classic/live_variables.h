#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::live_variables {

extern const AnalysisInfo info;

} // namespace fixscope::live_variables
