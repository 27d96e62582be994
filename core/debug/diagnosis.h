#pragma once

// Why a run has no fixpoint, or may have the wrong one.

#include "core/debug/wakeups.h"
#include "core/solver/convergence.h"

namespace fixscope {

template <typename Id>
struct Counted {
    Id id;
    std::uint32_t count = 0;
};

struct Diagnosis {
    enum class Kind : std::uint8_t {
        Fixpoint,
        Cycle,
        Climb, ///< Some cells keep taking new values.
        Slow,  ///< Nothing shows that it would not have ended.
    };

    Kind kind = Kind::Fixpoint;
    std::optional<Cycle> cycle;
    /// Those that change in one round of the cycle, or that climb, with how often. Most first.
    std::vector<Counted<CellId>> cells;
    /// For a slow run, the most visited.
    std::vector<Counted<TaskId>> tasks;
    /// The updates in one round of the cycle that make the fresh identities which keep it going.
    std::vector<UpdateId> births;
    UpdateId firstNotMonotone;
    UpdateId notMonotoneInCycle;
    /// Looked for in an imported trace that claims a fixpoint.
    std::vector<MissedWakeup> missedWakeups;
};

Diagnosis diagnose(const History& history);

/// One line of a diagnosis, and where in the run it can be seen.
struct Remark {
    std::string text;
    std::optional<Moment> step = {};
    CellId cell = {};
    /// It belongs to the nearest earlier remark that is not a detail.
    bool isDetail = false;
};

/// Without a fixpoint, the first is the verdict. Empty for a run in which nothing is amiss.
std::vector<Remark> describe(const History& history, const Diagnosis& diagnosis);

} // namespace fixscope
