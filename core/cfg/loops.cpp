#include "core/cfg/loops.h"

#include <ranges>

namespace fixscope {

LoopForest::LoopForest(const Digraph& graph)
    : enclosing(graph.size), depth(graph.size, 0), isHeader(graph.size),
      m_nesting(findLoops(graph)) {}

DominatorTree LoopForest::findLoops(const Digraph& graph) {
    const DepthFirstSearch search(graph, Vertex(0));
    const DominatorTree searchTree(search.parent);
    // Inner loops are found first, and then stand for all of their vertices.
    Table<Vertex, Vertex> collapsedInto(graph.size);
    const auto outermost = [&](Vertex vertex) {
        Vertex root = vertex;
        while (collapsedInto[root]) {
            root = collapsedInto[root];
        }
        while (vertex != root) {
            vertex = std::exchange(collapsedInto[vertex], root);
        }
        return root;
    };
    std::vector<Vertex> pending;
    for (const Vertex header : std::views::reverse(search.preorder)) {
        for (pending.push_back(header); !pending.empty();) {
            const Vertex member = pending.back();
            pending.pop_back();
            for (const Vertex predecessor : graph.predecessors[member]) {
                const Vertex found = outermost(predecessor);
                if (searchTree.dominates(header, found)) {
                    isHeader[header.value] = true;
                    if (found != header) {
                        enclosing[found] = collapsedInto[found] = header;
                        pending.push_back(found);
                    }
                }
            }
        }
    }
    Table<Vertex, Vertex> parents(graph.size + 1);
    for (const Vertex vertex : search.preorder) {
        const Vertex header = enclosing[vertex];
        depth[vertex] = header ? depth[header] + 1 : 0;
        parents[Vertex(vertex.value + 1)] = Vertex(header ? header.value + 1 : 0);
    }
    return DominatorTree(std::move(parents));
}

} // namespace fixscope
