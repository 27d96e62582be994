#include "core/cfg/dominator_tree.h"

#include <ranges>

namespace fixscope {

DominatorTree::DominatorTree(Table<Vertex, Vertex> parents)
    : m_parents(std::move(parents)), m_positions(m_parents.size(), m_parents.size()),
      m_sizes(m_parents.size(), 0) {
    std::vector<Digraph::Arc> arcs;
    for (const Vertex vertex : m_parents.ids()) {
        if (m_parents[vertex]) {
            arcs.push_back({m_parents[vertex], vertex});
        }
    }
    m_preorder = DepthFirstSearch(Digraph(m_parents.size(), arcs), Vertex(0)).preorder;
    auto position = static_cast<std::uint32_t>(m_preorder.size());
    for (const Vertex vertex : std::views::reverse(m_preorder)) {
        m_positions[vertex] = --position;
        ++m_sizes[vertex];
        if (m_parents[vertex]) {
            m_sizes[m_parents[vertex]] += m_sizes[vertex];
        }
    }
}

} // namespace fixscope
