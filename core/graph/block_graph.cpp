// The graphs whose nodes are blocks.

#include "core/graph/builders.h"

namespace fixscope {

void addBlockGraph(Draft& draft, const Program& program, const GraphOptions& options) {
    const ControlFlow flow(program, options.function);
    const auto nodes = addBlocks(draft, program, flow, Graph::root, Node::Kind::Block);
    const auto addArc = [&](EdgeId edge, BlockId to) {
        draft.arcs.push_back({nodes[flow.vertex(program.edges[edge].from)], nodes[flow.vertex(to)],
                              edge, draft.word(program.edgeLabel(edge))});
    };
    if (options.kind == GraphKind::ControlFlow) {
        for (const BlockId block : program.functions[options.function].blocks) {
            for (const EdgeId edge : program.blocks[block].successors) {
                addArc(edge, program.edges[edge].to);
            }
        }
    } else if (options.kind == GraphKind::ControlDependence) {
        for (const auto [edge, block] : flow.controlDependences()) {
            addArc(edge, block);
        }
    } else {
        const auto dominators = flow.dominators();
        for (const Vertex vertex : dominators.ids()) {
            if (dominators[vertex]) {
                draft.arcs.push_back({nodes[dominators[vertex]], nodes[vertex]});
            }
        }
    }
}

} // namespace fixscope
