#include "core/ir/control_flow.h"

#include <ranges>

namespace fixscope {
namespace {

Digraph graphOf(const Program& program, IndexRange<BlockId> blocks) {
    std::vector<Digraph::Arc> arcs;
    for (const BlockId block : blocks) {
        for (const EdgeId edge : program.blocks[block].successors) {
            arcs.push_back({Vertex(block.value - blocks.first),
                            Vertex(program.edges[edge].to.value - blocks.first)});
        }
    }
    return {blocks.size(), arcs};
}

} // namespace

ControlFlow::ControlFlow(const Program& program, FunctionId function)
    : m_program(program), m_blocks(program.functions[function].blocks),
      m_graph(graphOf(program, m_blocks)), m_search(m_graph, Vertex(0)) {
    for (const Vertex finished : std::views::reverse(m_search.postorder)) {
        m_reversePostorder.push_back(block(finished));
    }
}

Table<Vertex, Vertex> ControlFlow::dominators() const {
    return immediateDominators(m_graph, Vertex(0));
}

PostDominance ControlFlow::postDominance() const {
    std::vector<Digraph::Arc> arcs;
    for (const Vertex from : m_search.parent.ids()) {
        if (m_graph.successors[from].empty()) {
            arcs.push_back({from, Vertex(m_graph.size)});
        }
        for (const Vertex to : m_graph.successors[from]) {
            arcs.push_back({from, to});
        }
    }
    return PostDominance(Digraph(m_graph.size + 1, arcs));
}

std::vector<ControlDependence> ControlFlow::controlDependences() const {
    const PostDominance relation = postDominance();
    std::vector<ControlDependence> dependences;
    for (const BlockId source : m_blocks) {
        for (const EdgeId edge : m_program.blocks[source].successors) {
            relation.forEachDependent({vertex(source), vertex(m_program.edges[edge].to)},
                                      [&](Vertex on) {
                                          dependences.push_back({edge, block(on)});
                                          return true;
                                      });
        }
    }
    return dependences;
}

} // namespace fixscope
