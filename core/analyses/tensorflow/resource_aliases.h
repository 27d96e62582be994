#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::resource_aliases {

extern const AnalysisInfo info;

} // namespace fixscope::resource_aliases
