#pragma once

#include "core/debug/why.h"

namespace fixscope {

/// The graver comes first.
enum class Severity : std::uint8_t {
    Warning,
    Portability, ///< It is undefined only because a specification promises little.
};

constexpr std::string_view severityName(Severity severity) {
    return severity == Severity::Warning ? "warning" : "portability";
}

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
    Severity severity = Severity::Warning;
};

/// One link on the way from a fact back to where it began.
struct Cause {
    OperationId operation;
    std::string text;
    /// The fact that it tells of, and the step that found that. The step is 0 for one that was
    /// given.
    CellId cell = {};
    Moment step = 0;
    /// Where it is about a position in the summary's first chart, that position.
    std::optional<std::uint32_t> position = {};
};

/// A search for findings in the fixpoint of the analysis that owns it.
struct Check {
    /// Completes "Checked for ...".
    std::string_view subject;
    std::vector<Finding> (*find)(const History& history);
    /// Null if it is for every program that its analysis applies to.
    bool (*appliesTo)(const Program& program) = nullptr;

    bool isFor(const Program& program) const { return appliesTo == nullptr || appliesTo(program); }
};

} // namespace fixscope
