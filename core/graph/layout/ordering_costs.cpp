#include "core/graph/layout/ordering_costs.h"

#include <algorithm>
#include <utility>

namespace fixscope {
namespace {

constexpr std::int64_t crossingCost = 8;
/// A hop that passes over or under a box crosses nothing, but it is longer.
constexpr std::int64_t passingCost = 2;
/// Of the hops of one child that share a side of a gap, only so many are compared.
constexpr std::ptrdiff_t hopsCompared = 24;

int sign(std::int64_t number) {
    return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0);
}

/// The first few of `ends` that are on one side of one gap.
OrderingCosts::Ends onSide(OrderingCosts::Ends ends, std::int32_t side) {
    const auto first = std::ranges::lower_bound(ends, side, {}, &OrderingCosts::End::side);
    auto last = first;
    while (last != ends.end() && last->side == side && last - first < hopsCompared) {
        ++last;
    }
    return {first, last};
}

} // namespace

OrderingCosts::OrderingCosts(LayeredGraph& graph)
    : m_graph(graph), m_ends(graph.items.size()), m_density(graph.items.size()),
      m_keys(graph.items.size()), m_sizes(graph.items.size(), 1) {
    Table<ItemId, std::uint32_t> depths(m_graph.items.size());
    for (const ItemId item : IndexRange<ItemId>{1, m_graph.items.size()}) {
        depths[item] = depths[m_graph.items[item].parent] + 1;
    }
    Table<ItemId, std::int64_t> wires(m_graph.items.size());
    Table<ItemId, std::int64_t> boxes(m_graph.items.size());
    for (const LayeredGraph::Hop& hop : m_graph.hops) {
        ItemId upper = hop.upper;
        for (ItemId lower = hop.lower; upper != lower;) {
            const bool isUpper = depths[upper] >= depths[lower];
            ItemId& item = isUpper ? upper : lower;
            m_ends[item].push_back(isUpper
                                       ? End{2 * hop.row, hop.upper, hop.lower, hop.leadsBack}
                                       : End{2 * hop.row + 1, hop.lower, hop.upper, hop.leadsBack});
            item = m_graph.items[item].parent;
        }
        ++wires[upper];
    }
    for (std::uint32_t index = m_graph.items.size() - 1; index > 0; --index) {
        const ItemId id(index);
        const LayeredGraph::Item& item = m_graph.items[id];
        const std::int32_t gaps = item.lastRow - item.firstRow;
        wires[id] += m_graph.isLane(id) ? gaps : 0;
        m_density[id] = std::max(crossingCost, crossingCost * wires[id] / std::max(1, gaps));
        boxes[id] += item.kind == LayeredGraph::Item::Kind::Box ? 1 : 0;
        m_density[id] += 2 * passingCost * boxes[id] / (gaps + 1);
        boxes[item.parent] += boxes[id];
        wires[item.parent] += wires[id];
        m_sizes[item.parent] += m_sizes[id];
        std::ranges::stable_sort(m_ends[id], {}, &End::side);
    }
}

void OrderingCosts::renumber(ItemId top, bool mirrors) {
    for (std::vector<ItemId> pending{top}; !pending.empty();) {
        const ItemId frame = pending.back();
        pending.pop_back();
        if (mirrors) {
            std::ranges::reverse(m_graph.items[frame].children);
        }
        for (std::uint32_t key = m_keys[frame] + 1;
             const ItemId child : m_graph.items[frame].children) {
            m_keys[child] = std::exchange(key, key + m_sizes[child]);
            if (m_graph.isFrame(child)) {
                pending.push_back(child);
            }
        }
    }
}

std::int64_t OrderingCosts::costOfMirroring(ItemId frame) const {
    const LayeredGraph::Item& item = m_graph.items[frame];
    const auto key = [&](ItemId id) { return std::int64_t{m_keys[id]}; };
    std::int64_t change = 0;
    for (const End& end : m_ends[frame]) {
        for (const End& second : onSide(m_ends[frame], end.side)) {
            change += crossingCost / 2 * sign(key(end.own) - key(second.own)) *
                      sign(key(end.other) - key(second.other));
        }
        // A hop that leaves by a side crosses the wires between its end and that side.
        const bool leavesBySide = end.side >= 2 * item.firstRow && end.side < 2 * item.lastRow;
        const std::int64_t fromMiddle = 2 * (key(end.own) - key(frame)) - m_sizes[frame];
        if (leavesBySide && end.own != frame) {
            change +=
                m_density[frame] * fromMiddle * sign(key(end.other) - key(frame)) / m_sizes[frame];
        }
    }
    return change;
}

void OrderingCosts::startSifting(ItemId frame) {
    const std::vector<ItemId>& order = m_graph.items[frame].children;
    for (const ItemId child : order) {
        m_moved[child] = 0;
        for (End& end : m_ends[child]) {
            const std::uint32_t key = m_keys[end.other];
            end.sibling = isInside(end.other, frame)
                              ? *std::prev(std::ranges::upper_bound(
                                    order, key, {}, [&](ItemId id) { return m_keys[id]; }))
                              : ItemId();
        }
    }
    m_work = 0;
}

/// Where the other end of a hop is, among the children that are being sifted.
std::int64_t OrderingCosts::placeOf(const End& end) const {
    const std::int64_t key = m_keys[end.other];
    return end.sibling ? key + m_moved[end.sibling] : key;
}

/// What it costs for the hops of `mover` to cross `passed`, as `mover` goes from its left to
/// its right.
std::int64_t OrderingCosts::costOfPassing(ItemId mover, ItemId passed, std::int64_t place) const {
    const LayeredGraph::Item& item = m_graph.items[passed];
    const Ends ends = m_ends[mover];
    std::int64_t change = 0;
    for (auto end = std::ranges::lower_bound(ends, 2 * item.firstRow - 1, {}, &End::side);
         end != ends.end() && end->side <= 2 * item.lastRow; ++end, ++m_work) {
        const bool spansGap = end->side >= 2 * item.firstRow && end->side < 2 * item.lastRow;
        const std::int64_t cost = spansGap                 ? m_density[passed]
                                  : m_graph.isLane(passed) ? 0
                                                           : passingCost;
        change += end->sibling == passed ? 0 : placeOf(*end) < place ? cost : -cost;
    }
    return change;
}

/// The change in cost when `left` and `right`, which are neighbours at `place`, swap.
std::int64_t OrderingCosts::costOfSwap(ItemId left, ItemId right, std::int64_t place) const {
    std::int64_t change = costOfPassing(left, right, place) - costOfPassing(right, left, place);
    const bool isLeftSmaller = m_ends[left].size() <= m_ends[right].size();
    const ItemId few = isLeftSmaller ? left : right;
    const ItemId many = isLeftSmaller ? right : left;
    m_work += m_ends[few].size();
    for (const End& one : m_ends[few]) {
        for (const End& other : onSide(m_ends[many], one.side)) {
            // Wires that lead back meet their boxes at the side, and so miss each other.
            if ((one.sibling != many || other.sibling != few) &&
                !(one.leadsBack && other.leadsBack)) {
                const int order = sign((other.sibling == few ? place : placeOf(other)) -
                                       (one.sibling == many ? place : placeOf(one)));
                change += crossingCost * (isLeftSmaller ? order : -order);
            }
        }
    }
    return change;
}

std::int64_t OrderingCosts::costOfStep(ItemId mover, ItemId other) const {
    const bool shareRow = m_graph.items[other].firstRow <= m_graph.items[mover].lastRow &&
                          m_graph.items[other].lastRow >= m_graph.items[mover].firstRow;
    return shareRow ? costOfSwap(mover, other, placeOfChild(other)) : 0;
}

} // namespace fixscope
