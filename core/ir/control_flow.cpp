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

Table<Vertex, Vertex> ControlFlow::postDominators() const {
    const Vertex exit(m_graph.size);
    std::vector<Digraph::Arc> reversed;
    for (const BlockId from : m_blocks) {
        const auto successors = m_graph.successors[vertex(from)];
        if (successors.empty()) {
            reversed.push_back({exit, vertex(from)});
        }
        for (const Vertex to : successors) {
            reversed.push_back({to, vertex(from)});
        }
    }
    return immediateDominators(Digraph(m_graph.size + 1, reversed), exit);
}

std::vector<ControlDependence> ControlFlow::controlDependences() const {
    const Table<Vertex, Vertex> postDominator = postDominators();
    std::vector<ControlDependence> dependences;
    for (const BlockId source : m_blocks) {
        // What post-dominates an edge's target depends on the edge, up to the first block that
        // would have run anyway.
        const Vertex inevitable = postDominator[vertex(source)];
        for (const EdgeId edge : m_program.blocks[source].successors) {
            for (Vertex on = vertex(m_program.edges[edge].to);
                 on != inevitable && postDominator[on]; on = postDominator[on]) {
                dependences.push_back({edge, block(on)});
            }
        }
    }
    return dependences;
}

} // namespace fixscope
