#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::ccp {

extern const AnalysisInfo info;

} // namespace fixscope::ccp
