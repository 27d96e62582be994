#include "core/graph/layout/sibling_graph.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace fixscope {

SiblingGraph::SiblingGraph(std::size_t count)
    : m_weights(count * count), m_positions(count), m_implied(count) {}

void SiblingGraph::join(std::size_t from, std::size_t to, std::size_t arcCount) {
    m_weights[from * m_positions.size() + to] += static_cast<std::int64_t>(arcCount);
}

void SiblingGraph::moveToBestPlace(std::vector<std::size_t>& order, std::size_t child) const {
    const auto start = order.erase(std::ranges::find(order, child)) - order.begin();
    // How many arcs would lead back with the child at each place, less a constant.
    std::vector<std::int64_t> costs{0};
    for (const std::size_t other : order) {
        costs.push_back(costs.back() + weight(child, other) - weight(other, child));
    }
    const auto best = std::ranges::min_element(costs);
    order.insert(order.begin() + (*best < costs.begin()[start] ? best - costs.begin() : start),
                 child);
}

void SiblingGraph::finish(bool reorders) {
    const std::size_t count = m_positions.size();
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (std::size_t move = 0; reorders && move < 3 * count; ++move) {
        moveToBestPlace(order, move % count);
    }
    for (std::size_t position = 0; position < count; ++position) {
        m_positions[order[position]] = position;
    }
    std::vector<Children> reached(count);
    std::size_t pairs = 0;
    for (const std::size_t from : std::views::reverse(order)) {
        for (std::size_t to = 0; to < count; ++to) {
            pairs += weight(from, to) > 0 ? 1U : 0U;
            if (weight(from, to) > 0 && !leadsBack(from, to)) {
                m_implied[from] |= reached[to];
                reached[from].set(to) |= reached[to];
            }
        }
    }
    m_isDense = pairs > 2 * count;
}

} // namespace fixscope
