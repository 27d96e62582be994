// Leaves out of a graph what the user does not want to see.

#include "core/graph/graph_builder.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::uint32_t neighbourhoodRadius = 2;
constexpr std::uint32_t unlimited = Vertex::nowhere;

/// The fewest arcs from `start` to each vertex, or `unlimited` where there is no path.
Table<Vertex, std::uint32_t> distances(const Lists<Vertex, Vertex>& next, std::uint32_t size,
                                       Vertex start) {
    Table<Vertex, std::uint32_t> found(size, unlimited);
    found[start] = 0;
    std::vector<Vertex> queue{start};
    for (std::size_t head = 0; head < queue.size(); ++head) {
        for (const Vertex neighbour : next[queue[head]]) {
            if (found[neighbour] == unlimited) {
                found[neighbour] = found[queue[head]] + 1;
                queue.push_back(neighbour);
            }
        }
    }
    return found;
}

NodeId nodeShowing(const GraphBuilder& builder, const Program& program, OperationId operation) {
    const auto block = std::ranges::find(builder.blocks, program.operations[operation].block,
                                         &std::pair<BlockId, NodeId>::first);
    if (block != builder.blocks.end()) {
        return block->second;
    }
    for (const NodeId id : builder.entries.ids()) {
        if (const Node& node = builder.entries[id].node;
            node.isLeafKind() && node.operation == operation) {
            return id;
        }
    }
    const auto absorbed =
        std::ranges::find(builder.absorbed, operation, &std::pair<OperationId, NodeId>::first);
    return absorbed == builder.absorbed.end() ? NodeId() : absorbed->second;
}

void keepFocus(GraphBuilder& builder, const Program& program, std::span<const OperationId> focus) {
    std::vector<Digraph::Arc> arcs;
    arcs.reserve(builder.arcs.size());
    for (const Arc& arc : builder.arcs) {
        arcs.push_back({Vertex(arc.from.value), Vertex(arc.to.value)});
    }
    const Digraph graph(builder.entries.size(), arcs);
    std::vector<Table<Vertex, std::uint32_t>> from;
    std::vector<Table<Vertex, std::uint32_t>> to;
    for (const OperationId operation : focus) {
        const NodeId node = nodeShowing(builder, program, operation);
        if (!node) {
            return;
        }
        const Vertex vertex(node.value);
        from.push_back(distances(graph.successors, graph.size, vertex));
        to.push_back(distances(graph.predecessors, graph.size, vertex));
    }
    for (const Vertex vertex : from.front().ids()) {
        const auto isBetween = [&](std::size_t first, std::size_t last) {
            return from[first][vertex] == 0 ||
                   (from[first][vertex] != unlimited && to[last][vertex] != unlimited);
        };
        const bool isNear = std::min(from[0][vertex], to[0][vertex]) <= neighbourhoodRadius;
        GraphBuilder::Entry& entry = builder.entries[NodeId(vertex.value)];
        if (entry.node.isLeafKind()) {
            entry.isKept &= focus.size() == 1 ? isNear : isBetween(0, 1) || isBetween(1, 0);
        }
    }
}

void keepGroup(GraphBuilder& builder, std::uint32_t group) {
    Table<NodeId, std::uint8_t> isEnd(builder.entries.size());
    std::erase_if(builder.arcs,
                  [&](const Arc& arc) { return arc.group != 0 && arc.group != group; });
    for (const Arc& arc : builder.arcs) {
        if (arc.group == group) {
            isEnd[arc.from] = 1;
            isEnd[arc.to] = 1;
        }
    }
    for (const NodeId id : builder.entries.ids()) {
        builder.entries[id].isKept &= isEnd[id] != 0 || !builder.entries[id].node.isLeafKind();
    }
}

} // namespace

bool staysAbsent(const History& history, OperationId operation) {
    const Trace& trace = history.trace();
    const auto cells = history.cellsOf(operation);
    return !cells.empty() && std::ranges::all_of(cells, [&](CellId cell) {
        return trace.cells[cell].domain != trace.cells[cells.front()].domain ||
               trace.state(cell, trace.finalValues[cell]).tone == Tone::Absent;
    });
}

void applyFilters(GraphBuilder& builder, const History& history, const GraphOptions& options) {
    const Program& program = history.program();
    if (!options.group.empty()) {
        keepGroup(builder, builder.intern(options.group));
    }
    if (!options.focus.empty()) {
        keepFocus(builder, program, options.focus);
    }
    for (const NodeId id : builder.entries.ids()) {
        GraphBuilder::Entry& entry = builder.entries[id];
        if (entry.node.isLeafKind()) {
            const OperationId operation = entry.node.operation;
            const bool isConstant = program.operations[operation].kind == OperationKind::Constant;
            entry.isKept &= !(options.hidesConstants && isConstant) &&
                            !(options.hidesAbsent && staysAbsent(history, operation));
        }
    }
}

} // namespace fixscope
