#include "core/analyses/framework/dense/block_order.h"

#include "core/cfg/loops.h"

#include <algorithm>
#include <ranges>

namespace fixscope::dense {

std::vector<BlockId> orderBlocks(const ControlFlow& flow) {
    const Digraph& graph = flow.graph();
    const auto depths = LoopForest(graph).depth;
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
