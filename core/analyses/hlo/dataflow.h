#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::hlo_dataflow {

struct ValueCells;

extern const AnalysisInfo info;

/// The analysis on cells that the caller made, so that it can read them afterwards.
std::unique_ptr<Analysis> followValues(Solver& solver, const Request& request,
                                       std::shared_ptr<const ValueCells> values);

} // namespace fixscope::hlo_dataflow
