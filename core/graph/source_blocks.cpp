// A compiler makes many more blocks than a person sees in the source. For a graph of source lines,
// this joins the blocks that always run one after the other, and passes over those that only jump.

#include "core/graph/graph_builder.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

class BlockJoiner {
public:
    BlockJoiner(GraphBuilder& builder, const Program& program, const ControlFlow& flow,
                Table<Vertex, NodeId>& nodes)
        : m_builder(builder), m_program(program), m_flow(flow), m_nodes(nodes),
          m_targets(nodes.size()) {}

    void run() {
        const auto order = m_flow.reversePostorder();
        for (const Vertex vertex : m_nodes.ids()) {
            m_targets[vertex] = vertex;
        }
        for (const BlockId block : std::views::reverse(order.subspan(1))) {
            if (const Vertex vertex = m_flow.vertex(block); isPassedOver(vertex)) {
                m_targets[vertex] = m_targets[successors(vertex).front()];
            }
        }
        Table<Vertex, std::uint32_t> entries(m_nodes.size());
        for (const Vertex vertex : m_nodes.ids()) {
            for (const Vertex successor : isShown(vertex) ? successors(vertex) : Vertices()) {
                ++entries[m_targets[successor]];
            }
        }
        // The last block of a run keeps its node, since it may head the region of a branch.
        const Table<Vertex, NodeId> own = m_nodes;
        for (const BlockId block : std::views::reverse(order)) {
            const Vertex vertex = m_flow.vertex(block);
            const Vertex next =
                successors(vertex).size() == 1 ? m_targets[successors(vertex).front()] : Vertex();
            if (isShown(vertex) && next && next != Vertex(0) && next != vertex &&
                entries[next] == 1 && regionAround(own[next]) == parentOf(own[vertex])) {
                m_nodes[vertex] = m_nodes[next];
                m_isJoined[vertex] = 1;
            }
        }
        for (const Vertex vertex : m_nodes.ids()) {
            m_nodes[vertex] = m_nodes[m_targets[vertex]];
            m_builder.entries[own[vertex]].isKept = m_nodes[vertex] == own[vertex];
        }
    }

    /// Whether the edges from a block are drawn.
    bool endsNode(Vertex vertex) const { return isShown(vertex) && m_isJoined[vertex] == 0; }

private:
    using Vertices = std::span<const Vertex>;

    Vertices successors(Vertex vertex) const { return m_flow.graph().successors[vertex]; }
    bool isShown(Vertex vertex) const { return m_targets[vertex] == vertex; }
    NodeId parentOf(NodeId node) const { return m_builder.entries[node].node.parent; }

    bool heads(NodeId node, Node::Kind kind) const {
        const Node& region = m_builder.entries[parentOf(node)].node;
        return region.kind == kind && region.operation == m_builder.entries[node].node.operation;
    }
    NodeId regionAround(NodeId node) const {
        return heads(node, Node::Kind::Branch) ? parentOf(parentOf(node)) : parentOf(node);
    }

    /// A block is passed over if it only jumps, or does only the `++i` on the line of its loop.
    bool isPassedOver(Vertex vertex) const {
        if (successors(vertex).size() != 1 || heads(m_nodes[vertex], Node::Kind::Loop)) {
            return false;
        }
        const Vertex next = successors(vertex).front();
        const bool endsTurn =
            heads(m_nodes[next], Node::Kind::Loop) && m_nodes[next] < m_nodes[vertex];
        const std::uint32_t loopLine =
            endsTurn ? lineOfBlock(m_program, m_flow.block(next)).line : 0;
        return std::ranges::all_of(m_program.blocks[m_flow.block(vertex)].operations,
                                   [&](OperationId operation) {
                                       return !isStatement(m_program, operation) ||
                                              m_program.source(operation).line == loopLine;
                                   }) &&
               (endsTurn || m_nodes[next] > m_nodes[vertex]);
    }

    GraphBuilder& m_builder;
    const Program& m_program;
    const ControlFlow& m_flow;
    Table<Vertex, NodeId>& m_nodes;
    /// The first block that is shown, from each block on.
    Table<Vertex, Vertex> m_targets;
    Table<Vertex, std::uint8_t> m_isJoined{m_nodes.size()};
};

} // namespace

bool isStatement(const Program& program, OperationId operation) {
    const auto [firstOperand, block, opcode, kind, hasResult] = program.operations[operation];
    const bool isJump =
        kind == OperationKind::Terminator && program.blocks[block].successors.size() == 1;
    return kind != OperationKind::Label && kind != OperationKind::Annotation &&
           kind != OperationKind::Declaration && kind != OperationKind::Variable &&
           kind != OperationKind::Phi && !isJump && program.source(operation);
}

SourcePosition lineOfBlock(const Program& program, BlockId block) {
    // A loop's header may only jump to the block that tests the condition.
    for (int jumps = 0; jumps < 2; ++jumps) {
        if (isStatement(program, program.terminator(block)) ||
            program.blocks[block].successors.size() != 1) {
            break;
        }
        block = program.edges[program.blocks[block].successors.front()].to;
    }
    return program.source(program.terminator(block));
}

std::vector<bool> joinBlocks(GraphBuilder& builder, const Program& program, const ControlFlow& flow,
                             Table<Vertex, NodeId>& nodes) {
    BlockJoiner joiner(builder, program, flow, nodes);
    joiner.run();
    std::vector<bool> endsNode;
    for (const Vertex vertex : nodes.ids()) {
        endsNode.push_back(joiner.endsNode(vertex));
    }
    return endsNode;
}

} // namespace fixscope
