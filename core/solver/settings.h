#pragma once

#include "core/solver/order.h"
#include "core/solver/pins.h"

#include <stop_token>

namespace fixscope {

/// A user's wish that a step run one particular task. It is ignored unless that task is waiting.
struct Choice {
    Moment step = 0;
    TaskId task;

    bool operator==(const Choice&) const = default;
};

struct SolverSettings {
    static constexpr Moment usualMaxSteps = 50'000'000;

    Order order;
    Moment maxSteps = usualMaxSteps;
    std::stop_token stop = {};
    /// A cell that changes more often than this is taken to climb for ever.
    std::uint32_t maxChanges = std::numeric_limits<std::uint32_t>::max();
    std::size_t maxTraceBytes = std::size_t{1} << 30U;
    /// In the order of their steps.
    std::vector<Choice> choices = {};
    std::vector<Pin> pins = {};
};

} // namespace fixscope
