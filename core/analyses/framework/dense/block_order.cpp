#include "core/analyses/framework/dense/block_order.h"

#include <algorithm>
#include <ranges>

namespace fixscope::dense {
namespace {

/// How many loops each vertex is in, not counting one that it heads. Loops are collapsed from the
/// inside out, as in Tarjan's "Testing flow graph reducibility" (1974). A second way into a loop
/// is ignored: the result only guides an order.
Table<Vertex, std::uint32_t> loopDepths(const Digraph& graph, const DepthFirstSearch& search) {
    Table<Vertex, IndexRange<Vertex>> descendants(graph.size);
    for (std::uint32_t position = 0; position < search.preorder.size(); ++position) {
        descendants[search.preorder[position]] = {position, position + 1};
    }
    for (const Vertex vertex : search.postorder) {
        if (const Vertex parent = search.parent[vertex]) {
            descendants[parent].last = std::max(descendants[parent].last, descendants[vertex].last);
        }
    }
    Table<Vertex, Vertex> head(graph.size);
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
    for (const Vertex candidate : std::views::reverse(search.preorder)) {
        for (pending.push_back(candidate); !pending.empty();) {
            const Vertex member = pending.back();
            pending.pop_back();
            for (const Vertex predecessor : graph.predecessors[member]) {
                const Vertex found = outermost(predecessor);
                if (found != candidate && !descendants[found].empty() &&
                    descendants[candidate].contains(descendants[found].front())) {
                    head[found] = collapsedInto[found] = candidate;
                    pending.push_back(found);
                }
            }
        }
    }
    Table<Vertex, std::uint32_t> depths(graph.size, 0);
    for (const Vertex vertex : search.preorder) {
        depths[vertex] = head[vertex] ? depths[head[vertex]] + 1 : 0;
    }
    return depths;
}

} // namespace

std::vector<BlockId> orderBlocks(const ControlFlow& flow) {
    const Digraph& graph = flow.graph();
    const auto depths = loopDepths(graph, DepthFirstSearch(graph, Vertex(0)));
    // What a search enters first it finishes first, and so puts last. It should therefore leave a
    // loop before going round it, and otherwise take the later of two blocks first.
    const Vertex root(graph.size);
    std::vector<Digraph::Arc> arcs;
    for (const Vertex from : depths.ids()) {
        const auto first = static_cast<std::ptrdiff_t>(arcs.size());
        for (const Vertex to : graph.successors[from]) {
            arcs.push_back({from, to});
        }
        std::ranges::sort(arcs.begin() + first, arcs.end(), {}, [&](const Digraph::Arc& arc) {
            return std::pair(depths[arc.to], ~arc.to.value);
        });
    }
    for (const Vertex vertex : depths.ids()) {
        arcs.push_back({root, vertex});
    }
    std::vector<BlockId> order;
    const DepthFirstSearch search(Digraph(graph.size + 1, arcs), root);
    for (const Vertex vertex : std::views::reverse(search.postorder)) {
        if (vertex != root) {
            order.push_back(flow.block(vertex));
        }
    }
    return order;
}

} // namespace fixscope::dense
