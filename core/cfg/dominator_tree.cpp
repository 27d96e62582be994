#include "core/cfg/dominator_tree.h"

#include "core/support/error.h"

#include <ranges>

namespace fixscope {

DominatorTree::DominatorTree(Table<Vertex, Vertex> immediateDominators)
    : m_parents(std::move(immediateDominators)), m_positions(m_parents.size(), m_parents.size()),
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

Lists<Vertex, Vertex> DominatorTree::frontiers(const Digraph& graph) const {
    return {graph.size, [&](auto add) {
                Table<Vertex, Vertex> lastAdded(graph.size);
                std::size_t count = 0;
                for (const Vertex join : m_preorder) {
                    for (Vertex runner : graph.predecessors[join]) {
                        for (; runner && runner != parent(join) &&
                               std::exchange(lastAdded[runner], join) != join;
                             runner = parent(runner)) {
                            add(runner, join);
                            ++count;
                        }
                    }
                    checkMeetings(count);
                }
            }};
}

void checkMeetings(std::size_t count) {
    if (count > 20'000'000) {
        throw InputError("a function's assignments meet in over 20 million ways, the limit");
    }
}

} // namespace fixscope
