#pragma once

#include "core/debug/why.h"

namespace fixscope {

/// A result worth acting on.
struct Finding {
    /// Such as "divergent-derivative".
    std::string_view kind;
    OperationId operation;
    std::string message;
    /// The usual fix.
    std::string advice;
    /// The fact whose Why explains it.
    CellId cause;
    /// Heavier findings are listed first: bytes wasted, operations held up.
    std::uint64_t weight = 0;
};

/// One link on the way from a finding back to where its fact began.
struct Cause {
    OperationId operation;
    std::string text;
};

/// A search for findings in the fixpoint of the analysis that owns it.
struct Check {
    /// Completes "Checked for ...".
    std::string_view subject;
    std::vector<Finding> (*find)(const History& history);
    /// Tells a chain of answers in the terms of the source. Without it, each is told by its rule.
    std::vector<Cause> (*retell)(const History& history, std::span<const Answer> answers) = nullptr;
};

} // namespace fixscope
