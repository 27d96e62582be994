#pragma once

#include "core/analyses/framework/dense/problem.h"
#include "core/results/finding.h"

namespace fixscope::dense {

/// Why a set has a member at some moment, or lacks it: the way to the instructions that decide.
struct MemberAnswer {
    bool isMember = false;
    std::vector<Cause> causes;
};

/// `cell` must be one of `problem`'s. `member` is a friendly name, with or without its sigil. For a
/// binding such as `x=[0,9]` it is the variable. Throws InputError if no set of the function has
/// it.
MemberAnswer explainMember(const History& history, const Problem& problem, CellId cell,
                           std::string_view member, Moment moment);

} // namespace fixscope::dense
