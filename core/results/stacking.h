#pragma once

#include "core/results/chart.h"

namespace fixscope {

/// What one group of a chart holds at a position.
struct Share {
    std::uint32_t group = 0;
    std::uint64_t amount = 0;
    /// The position in Chart::items of its largest item there.
    std::uint32_t largest = 0;
};

/// The groups that hold anything at a position, the largest first. It takes a pass over the items.
std::vector<Share> sharesAt(const Chart& chart, const Chart::Grouping& grouping,
                            std::uint32_t position);

/// The first position at which the most is held.
std::uint32_t peakOf(const Chart& chart);

/// A chart's items, summed into a few bands that can be drawn one above the other.
struct Stacking {
    static constexpr std::size_t mostBands = 5;

    struct Band {
        std::uint32_t group = 0;
        /// One for each position.
        std::vector<std::uint64_t> heights;
    };

    Stacking(const Chart& chart, const Chart::Grouping& grouping);

    /// The groups that hold the most at the peak, the largest first.
    std::vector<Band> bands;
    /// For each position, the sum of all the groups.
    std::vector<std::uint64_t> totals;
    std::uint32_t peak = 0;
};

} // namespace fixscope
