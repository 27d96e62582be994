#pragma once

#include "core/analyses/framework/analysis_info.h"
#include "core/analyses/run_options.h"

namespace fixscope {

std::span<const AnalysisInfo* const> analyses();
/// Those that apply to the program and have a check.
std::vector<const AnalysisInfo*> checkedAnalyses(const Program& program);

// These throw InputError for an option that does not fit the program, and say what would.
const AnalysisInfo& findAnalysis(const Program& program, std::string_view name);
/// RunOptions::script, which is read from its file if need be.
std::string scriptText(const RunOptions& options);
Trace solve(const Program& program, const RunOptions& options, const std::stop_token& stop = {});

} // namespace fixscope
