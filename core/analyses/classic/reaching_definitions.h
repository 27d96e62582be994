#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::reaching_definitions {

extern const AnalysisInfo info;

} // namespace fixscope::reaching_definitions
