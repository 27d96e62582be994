#include "core/debug/waiting.h"

#include <bit>
#include <numeric>

namespace fixscope {

Waiting::Waiting(const Trace& trace)
    : m_counts(trace.worklists.size(), std::vector<std::uint32_t>(trace.end() + std::size_t{1})) {
    const std::size_t leaves = std::bit_ceil(trace.visits.size() + 1);
    m_earliest.assign(2 * leaves, std::numeric_limits<Moment>::max());
    for (std::size_t position = 0; position < trace.visits.size(); ++position) {
        const Visit& visit = trace.visits[position];
        m_earliest[leaves + position] = visit.queuedAt;
        auto& differences = m_counts[trace.tasks[visit.task].worklist];
        ++differences[visit.queuedAt];
        if (position < trace.end()) {
            --differences[position + 1];
        }
    }
    for (auto& counts : m_counts) {
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
    }
    for (std::size_t node = leaves - 1; node > 0; --node) {
        m_earliest[node] = std::min(m_earliest[2 * node], m_earliest[2 * node + 1]);
    }
}

std::vector<std::uint32_t> Waiting::at(Moment moment, std::size_t limit) const {
    const std::size_t leaves = m_earliest.size() / 2;
    std::vector<std::uint32_t> positions;
    for (std::size_t node = leaves + moment; positions.size() < limit;) {
        const bool holdsOne = m_earliest[node] <= moment;
        if (holdsOne && node < leaves) {
            node *= 2;
            continue;
        }
        if (holdsOne) {
            positions.push_back(static_cast<std::uint32_t>(node - leaves));
        }
        // On to the largest subtree that starts where this one ends.
        ++node;
        node >>= std::countr_zero(node);
        if (node == 1) {
            break;
        }
    }
    return positions;
}

} // namespace fixscope
