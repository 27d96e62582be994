// The graphs whose nodes are blocks.

#include "core/graph/graph_builder.h"

#include <set>
#include <tuple>

namespace fixscope {
namespace {

/// A function with fewer blocks may be only a wrapper, so what it calls is drawn below it.
constexpr std::size_t fewestBlocksShown = 6;

Table<Vertex, NodeId> addFunction(GraphBuilder& builder, const Program& program,
                                  const GraphOptions& options, FunctionId function, NodeId parent) {
    const ControlFlow flow(program, function);
    auto nodes = addBlocks(builder, program, flow, parent, Node::Kind::Block);
    const GraphKind kind = options.kind;
    std::vector<bool> endsNode(nodes.size(), true);
    if (options.showsSource && kind == GraphKind::ControlFlow) {
        endsNode = joinBlocks(builder, program, flow, nodes);
    }
    for (const BlockId block : flow.reversePostorder()) {
        builder.blocks.emplace_back(block, nodes[flow.vertex(block)]);
    }
    for (const BlockId block : program.functions[function].blocks) {
        if (!flow.isReachable(block)) {
            builder.blocks.emplace_back(block, nodes[flow.vertex(block)]);
        }
    }
    // The entry block stands for the function's header and parameters too.
    const Function& whole = program.functions[function];
    for (const OperationId operation : IndexRange<OperationId>{
             whole.operations.first, program.label(whole.blocks.front()).value}) {
        builder.absorbed.emplace_back(operation, nodes[Vertex(0)]);
    }
    const auto addArc = [&](EdgeId edge, BlockId to) {
        builder.arcs.push_back(
            {nodes[flow.vertex(program.edges[edge].from)], nodes[flow.vertex(to)], edge});
    };
    if (kind == GraphKind::ControlFlow) {
        for (const BlockId block : program.functions[function].blocks) {
            for (const EdgeId edge : program.blocks[block].successors) {
                if (endsNode[flow.vertex(block).value]) {
                    addArc(edge, program.edges[edge].to);
                }
            }
        }
    } else if (kind == GraphKind::ControlDependence) {
        for (const auto [edge, block] : flow.controlDependences()) {
            addArc(edge, block);
        }
    } else {
        const auto dominators = flow.dominators();
        for (const Vertex vertex : dominators.ids()) {
            if (dominators[vertex]) {
                builder.arcs.push_back({nodes[dominators[vertex]], nodes[vertex]});
            }
        }
    }
    return nodes;
}

} // namespace

void addBlockGraph(GraphBuilder& builder, const Program& program, const GraphOptions& options) {
    // The calls from what is drawn, the one with the most blocks behind it last.
    std::set<std::tuple<std::uint32_t, FunctionId, NodeId>> calls{{0, options.function, {}}};
    std::set<FunctionId> drawn;
    for (std::size_t blockCount = 0; !calls.empty() && blockCount < fewestBlocksShown;) {
        const auto [size, id, caller] = calls.extract(std::prev(calls.end())).value();
        const Function& function = program.functions[id];
        if (function.blocks.empty() || !drawn.insert(id).second) {
            continue;
        }
        const NodeId region =
            caller ? builder.add({Node::Kind::Function, function.header, Graph::root},
                                 static_cast<double>(blockCount))
                   : Graph::root;
        const auto nodes = addFunction(builder, program, options, id, region);
        if (caller) {
            builder.arcs.push_back({caller, region, {}, builder.intern("calls")});
        }
        blockCount += function.blocks.size();
        for (const Vertex vertex :
             blockCount < fewestBlocksShown ? nodes.ids() : IndexRange<Vertex>()) {
            for (const OperationId operation :
                 program.blocks[function.blocks[vertex.value]].operations) {
                for (const FunctionId callee : program.callees(operation)) {
                    calls.emplace(program.functions[callee].blocks.size(), callee, nodes[vertex]);
                }
            }
        }
    }
}

} // namespace fixscope
