#pragma once

#include "core/solver/settings.h"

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

    /// With no `analysis`, take the one that says the most about the program, as Result does.
    bool prefersLeading = false;

    bool namesScript() const { return analysis.ends_with(".js"); }
    bool operator==(const RunOptions&) const = default;
};

} // namespace fixscope
