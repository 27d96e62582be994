#pragma once

#include "core/cfg/dominators.h"

namespace fixscope {

/// Answers questions of dominance in constant time. Vertex 0 is the root.
class DominatorTree {
public:
    explicit DominatorTree(const Digraph& graph)
        : DominatorTree(immediateDominators(graph, Vertex(0))) {}
    /// Takes any tree, as the parent of each vertex.
    explicit DominatorTree(Table<Vertex, Vertex> parents);

    /// None for the root, and for what it cannot reach.
    Vertex parent(Vertex vertex) const { return m_parents[vertex]; }
    /// The reachable vertices. Those that a vertex dominates come directly after it.
    std::span<const Vertex> preorder() const { return m_preorder; }
    /// A reachable vertex dominates itself.
    bool dominates(Vertex above, Vertex below) const {
        return m_positions[below] - m_positions[above] < m_sizes[above];
    }

private:
    Table<Vertex, Vertex> m_parents;
    std::vector<Vertex> m_preorder;
    Table<Vertex, std::uint32_t> m_positions;
    Table<Vertex, std::uint32_t> m_sizes;
};

} // namespace fixscope
