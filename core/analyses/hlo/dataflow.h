#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::hlo_dataflow {

extern const AnalysisInfo info;

} // namespace fixscope::hlo_dataflow
