#pragma once

#include "core/cfg/dominators.h"

namespace fixscope {

/// Answers questions of dominance in constant time. Vertex 0 is the root.
class DominatorTree {
public:
    explicit DominatorTree(Table<Vertex, Vertex> immediateDominators);

    /// None for the root, and for what it cannot reach.
    Vertex parent(Vertex vertex) const { return m_parents[vertex]; }
    /// The reachable vertices. Those that a vertex dominates come directly after it.
    std::span<const Vertex> preorder() const { return m_preorder; }
    /// A reachable vertex dominates itself.
    bool dominates(Vertex above, Vertex below) const {
        return m_positions[below] - m_positions[above] < m_sizes[above];
    }
    /// For each vertex of `graph`, those where its dominance ends (Cooper, Harvey and Kennedy,
    /// 2001). Throws InputError, as checkMeetings() does.
    Lists<Vertex, Vertex> frontiers(const Digraph& graph) const;

private:
    Table<Vertex, Vertex> m_parents;
    std::vector<Vertex> m_preorder;
    Table<Vertex, std::uint32_t> m_positions;
    Table<Vertex, std::uint32_t> m_sizes;
};

/// SSA form can grow as the square of a function's size, where real functions need a few entries of
/// frontiers and inputs of merges for each block. Throws InputError for a count that is absurd.
void checkMeetings(std::size_t count);

} // namespace fixscope
