#include "core/cfg/dominators.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

/// The forest of vertices processed so far, which answers "which vertex on the path up from here
/// has the earliest semidominator?".
class Forest {
public:
    explicit Forest(const Table<Vertex, std::uint32_t>& semidominator)
        : m_semidominator(semidominator), m_ancestor(semidominator.size()) {
        for (const Vertex vertex : semidominator.ids()) {
            m_best.add(vertex);
        }
    }

    void link(Vertex parent, Vertex child) { m_ancestor[child] = parent; }

    Vertex best(Vertex vertex) {
        m_path.clear();
        for (Vertex on = vertex; m_ancestor[on] && m_ancestor[m_ancestor[on]];
             on = m_ancestor[on]) {
            m_path.push_back(on);
        }
        for (const Vertex on : std::views::reverse(m_path)) {
            const Vertex above = m_ancestor[on];
            if (m_semidominator[m_best[above]] < m_semidominator[m_best[on]]) {
                m_best[on] = m_best[above];
            }
            m_ancestor[on] = m_ancestor[above];
        }
        return m_best[vertex];
    }

private:
    const Table<Vertex, std::uint32_t>& m_semidominator;
    Table<Vertex, Vertex> m_ancestor;
    Table<Vertex, Vertex> m_best;
    std::vector<Vertex> m_path;
};

} // namespace

Digraph::Digraph(std::uint32_t vertexCount, std::span<const Arc> arcs) : size(vertexCount) {
    successors = Lists<Vertex, Vertex>(size, [&](auto add) {
        for (const Arc& arc : arcs) {
            add(arc.from, arc.to);
        }
    });
    predecessors = Lists<Vertex, Vertex>(size, [&](auto add) {
        for (const Arc& arc : arcs) {
            add(arc.to, arc.from);
        }
    });
}

DepthFirstSearch::DepthFirstSearch(const Digraph& graph, Vertex root) : parent(graph.size) {
    Table<Vertex, std::uint32_t> successorsTried(graph.size, 0);
    preorder.push_back(root);
    for (Vertex vertex = root; vertex;) {
        const auto successors = graph.successors[vertex];
        if (successorsTried[vertex] == successors.size()) {
            postorder.push_back(vertex);
            vertex = parent[vertex];
            continue;
        }
        const Vertex next = successors[successorsTried[vertex]++];
        if (next != root && !parent[next]) {
            parent[next] = vertex;
            preorder.push_back(next);
            vertex = next;
        }
    }
}

Table<Vertex, Vertex> immediateDominators(const Digraph& graph, Vertex root) {
    const DepthFirstSearch search(graph, root);
    // Semidominators are kept as positions in the preorder. Unreachable vertices come last.
    Table<Vertex, std::uint32_t> semidominator(graph.size, Vertex::nowhere);
    for (std::uint32_t position = 0; position < search.preorder.size(); ++position) {
        semidominator[search.preorder[position]] = position;
    }

    Forest forest(semidominator);
    Table<Vertex, Vertex> dominator(graph.size);
    Table<Vertex, Vertex> bucket(graph.size);
    Table<Vertex, Vertex> nextInBucket(graph.size);
    const auto belowRoot = std::span(search.preorder).subspan(1);
    for (const Vertex vertex : std::views::reverse(belowRoot)) {
        for (const Vertex predecessor : graph.predecessors[vertex]) {
            semidominator[vertex] =
                std::min(semidominator[vertex], semidominator[forest.best(predecessor)]);
        }
        nextInBucket[vertex] =
            std::exchange(bucket[search.preorder[semidominator[vertex]]], vertex);
        const Vertex parent = search.parent[vertex];
        forest.link(parent, vertex);
        for (Vertex waiting = std::exchange(bucket[parent], {}); waiting;
             waiting = nextInBucket[waiting]) {
            const Vertex best = forest.best(waiting);
            dominator[waiting] = semidominator[best] < semidominator[waiting] ? best : parent;
        }
    }
    for (const Vertex vertex : belowRoot) {
        if (dominator[vertex] != search.preorder[semidominator[vertex]]) {
            dominator[vertex] = dominator[dominator[vertex]];
        }
    }
    return dominator;
}

} // namespace fixscope
