#pragma once

// Predicting a step: which fact to ask for, and whether what was typed is its value.

#include "core/debug/history.h"

namespace fixscope {

/// The fact that a step ends on, or `preferred` if the step concludes something about that. None
/// for a step that only queues work.
CellId cellToPredict(const History& history, Moment step, CellId preferred = {});

struct Verdict {
    bool isRight = false;
    /// For a set: what the guess left out, and what it should not have had.
    std::vector<std::string> missing;
    std::vector<std::string> extra;
};

/// The order of a set's members, its braces and commas, spaces and sigils do not matter.
Verdict judge(const Domain& domain, Value value, std::string_view guess);

} // namespace fixscope
