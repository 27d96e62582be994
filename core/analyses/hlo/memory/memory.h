#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::hlo_memory {

extern const AnalysisInfo info;

} // namespace fixscope::hlo_memory
