#pragma once

#include "core/debug/history.h"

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

/// A search for findings in the fixpoint of one analysis.
struct Check {
    std::string_view analysis;
    /// Completes "Checked for ...".
    std::string_view subject;
    std::vector<Finding> (*find)(const History& history);
};

} // namespace fixscope
