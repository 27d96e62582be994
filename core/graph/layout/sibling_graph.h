#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

namespace fixscope {

/// The arcs among the children of one frame, which are numbered from 0. No frame has more than 64.
class SiblingGraph {
public:
    explicit SiblingGraph(std::size_t count);

    void join(std::size_t from, std::size_t to, std::size_t arcCount);
    /// Call this after the last join(). With `reorders`, it first looks for an order of the
    /// children in which fewer arcs lead back than in that of their numbers.
    void finish(bool reorders);

    bool leadsBack(std::size_t from, std::size_t to) const {
        return m_positions[to] <= m_positions[from];
    }
    /// Whether the frame is dense, and the arc leads back or a longer path implies it.
    bool isClutter(std::size_t from, std::size_t to) const {
        return m_isDense && (leadsBack(from, to) || m_implied[from].test(to));
    }

private:
    using Children = std::bitset<64>;

    std::int64_t weight(std::size_t from, std::size_t to) const {
        return m_weights[from * m_positions.size() + to];
    }
    void moveToBestPlace(std::vector<std::size_t>& order, std::size_t child) const;

    std::vector<std::int64_t> m_weights;
    std::vector<std::size_t> m_positions;
    std::vector<Children> m_implied;
    bool m_isDense = false;
};

} // namespace fixscope
