#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::available_expressions {

extern const AnalysisInfo info;

} // namespace fixscope::available_expressions
