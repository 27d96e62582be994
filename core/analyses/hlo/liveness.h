#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::hlo_liveness {

extern const AnalysisInfo info;

} // namespace fixscope::hlo_liveness
