#include "core/results/stacking.h"

#include <algorithm>
#include <numeric>

namespace fixscope {
namespace {

/// The sum at each position of the items that are wanted.
template <typename IsWanted>
std::vector<std::uint64_t> heightsOf(const Chart& chart, IsWanted isWanted) {
    std::vector<std::uint64_t> heights(chart.positions.size() + 1);
    for (std::size_t number = 0; number < chart.items.size(); ++number) {
        if (const Chart::Item& item = chart.items[number];
            isWanted(number) && item.first < chart.positions.size()) {
            heights[item.first] += item.amount;
            heights[std::min<std::size_t>(item.last + 1, chart.positions.size())] -= item.amount;
        }
    }
    heights.pop_back();
    std::partial_sum(heights.begin(), heights.end(), heights.begin());
    return heights;
}

} // namespace

std::vector<Share> sharesAt(const Chart& chart, const Chart::Grouping& grouping,
                            std::uint32_t position) {
    std::vector<Share> shares(grouping.groups.size());
    for (std::uint32_t number = 0; number < chart.items.size(); ++number) {
        if (const Chart::Item& item = chart.items[number];
            item.first <= position && position <= item.last) {
            Share& share = shares[grouping.groupOf[number]];
            const bool isLargest =
                share.amount == 0 || item.amount > chart.items[share.largest].amount;
            share = {grouping.groupOf[number], share.amount + item.amount,
                     isLargest ? number : share.largest};
        }
    }
    std::erase_if(shares, [](const Share& share) { return share.amount == 0; });
    std::ranges::stable_sort(shares, std::greater(), &Share::amount);
    return shares;
}

std::uint32_t peakOf(const Chart& chart) {
    const std::vector<std::uint64_t> totals = heightsOf(chart, [](std::size_t) { return true; });
    return static_cast<std::uint32_t>(std::ranges::max_element(totals) - totals.begin());
}

Stacking::Stacking(const Chart& chart, const Chart::Grouping& grouping)
    : totals(heightsOf(chart, [](std::size_t) { return true; })), peak(peakOf(chart)) {
    for (const Share& share : sharesAt(chart, grouping, peak)) {
        if (bands.size() < mostBands) {
            bands.push_back({share.group, heightsOf(chart, [&](std::size_t item) {
                                 return grouping.groupOf[item] == share.group;
                             })});
        }
    }
}

} // namespace fixscope
