#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::hlo_dataflow {

/// Dataflow under the rule sets `phi-2018` and, with `isFixed`, `phi-2018-fixed`.
std::unique_ptr<Analysis> makeDataflow2018(Solver& solver, const Request& request, bool isFixed);

} // namespace fixscope::hlo_dataflow
