#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::script {

/// A dense analysis that a user has written in JavaScript. Request::script is its text.
extern const AnalysisInfo info;

} // namespace fixscope::script
