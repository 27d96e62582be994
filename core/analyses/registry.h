#pragma once

#include "core/analyses/analysis_info.h"

namespace fixscope {

/// A user's choices for a run, as typed.
struct RunOptions {
    /// Empty for the first that applies to the program.
    std::string analysis;
    std::string rules = "default";
    Order order;
    /// Empty for all of them.
    std::string function;
    /// Each is ID=VALUE.
    std::vector<std::string> specializations;
    std::vector<std::string> pins;
    Moment maxSteps = SolverSettings::usualMaxSteps;
    /// The steps at which the user picked the task, in order.
    std::vector<Choice> choices;
    /// The text of the script, where `analysis` is the path of one. Empty until it has been read.
    std::string script;

    bool namesScript() const { return analysis.ends_with(".js"); }
    bool operator==(const RunOptions&) const = default;
};

std::span<const AnalysisInfo* const> analyses();

// These throw InputError for an option that does not fit the program, and say what would.
const AnalysisInfo& findAnalysis(const Program& program, std::string_view name);
/// RunOptions::script, which is read from its file if need be.
std::string scriptText(const RunOptions& options);
Trace solve(const Program& program, const RunOptions& options, const std::stop_token& stop = {});

} // namespace fixscope
