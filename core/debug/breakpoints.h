#pragma once

#include "core/debug/locator.h"
#include "core/debug/marks.h"

namespace fixscope {

enum class Heading : std::uint8_t { Forward, Reverse };

/// The steps of one run at which a breakpoint's condition holds. The run is already recorded, so
/// continuing in either direction is a binary search among them.
struct Hits {
    std::vector<Moment> steps;
    /// Its key names nothing in this module.
    bool isDetached = false;

    /// How many there have been by `moment`.
    std::size_t countAt(Moment moment) const;
};

Hits findHits(Locator& locator, const Breakpoint& breakpoint);
/// The nearest of the ascending `steps` that lies that way from `moment`.
std::optional<Moment> nearest(std::span<const Moment> steps, Moment moment, Heading heading);

struct Halt {
    Moment step = 0;
    /// The position of the first breakpoint that stops there.
    std::size_t breakpoint = 0;
};

/// Where continuing from `moment` stops. `hits` runs parallel to `breakpoints`.
std::optional<Halt> nextHalt(std::span<const Breakpoint> breakpoints, std::span<const Hits> hits,
                             Moment moment, Heading heading);
/// "Run to here": the next step that visits the key or concludes something about it, or else the
/// last such step before `moment`.
std::optional<Moment> runTo(Locator& locator, const Key& key, Moment moment);

/// Such as "%i changes".
std::string describe(Locator& locator, const Breakpoint& breakpoint);
/// The key in the program's own names where it is attached, and as it was saved where it is not.
std::string describe(Locator& locator, const Key& key);
/// The names of the rules that fire in a run, sorted.
std::vector<std::string> rulesFired(const Trace& trace);

} // namespace fixscope
