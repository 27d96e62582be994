// Groups a function's blocks into loops and branches. Each region is headed by a block that
// dominates the rest of it, so control enters a region only at its top.

#include "core/cfg/dominator_tree.h"
#include "core/cfg/loops.h"
#include "core/graph/graph_builder.h"

#include <algorithm>

namespace fixscope {
namespace {

/// A smaller function reads best with its branches in the open.
constexpr std::uint32_t blocksShownFlat = 24;

class BlockGrouper {
public:
    BlockGrouper(GraphBuilder& builder, const Program& program, const ControlFlow& flow,
                 NodeId parent)
        : m_builder(builder), m_program(program), m_flow(flow), m_top(parent),
          m_dominators(flow.graph()), m_postDominators(flow.postDominators()),
          m_loops(flow.graph()) {}

    Table<Vertex, NodeId> addAll(Node::Kind kind) {
        Table<Vertex, NodeId> nodes(m_flow.graph().size);
        double position = 0;
        for (const BlockId block : m_flow.reversePostorder()) {
            const Vertex vertex = m_flow.vertex(block);
            const Vertex dominator = m_dominators.parent(vertex);
            NodeId region = dominator ? regionFor(vertex, parentOf(nodes[dominator])) : m_top;
            const OperationId label = m_program.label(block);
            const bool isLarge = m_flow.graph().size > blocksShownFlat;
            if (isLarge && startsArm(vertex) && region == parentOf(nodes[dominator]) &&
                m_builder.entries[region].depth < GraphBuilder::deepestRegion) {
                region = m_builder.add({Node::Kind::Arm, label, region}, position);
            }
            const bool branches = isLarge && m_flow.graph().successors[vertex].size() > 1;
            const bool loops = isLoopHeader(vertex);
            if ((loops || branches) &&
                m_builder.entries[region].depth < GraphBuilder::deepestRegion) {
                region = m_builder.add(
                    {loops ? Node::Kind::Loop : Node::Kind::Branch, label, region}, position);
            }
            nodes[vertex] = m_builder.add({kind, label, region}, position++);
        }
        for (const Vertex vertex : nodes.ids()) {
            if (!nodes[vertex]) {
                nodes[vertex] = addUnreachable(vertex, kind, nodes, position++);
            }
        }
        return nodes;
    }

private:
    NodeId parentOf(NodeId node) const { return m_builder.entries[node].node.parent; }

    /// It goes just before the block that it jumps to, or its edge would seem to close a loop.
    NodeId addUnreachable(Vertex vertex, Node::Kind kind, const Table<Vertex, NodeId>& nodes,
                          double last) {
        const OperationId label = m_program.label(m_flow.block(vertex));
        const auto successors = m_flow.graph().successors[vertex];
        NodeId next = successors.empty() ? NodeId() : nodes[successors.front()];
        if (!next) {
            return m_builder.add({kind, label, m_top}, last);
        }
        const OperationId target = m_builder.entries[next].node.operation;
        while (parentOf(next) != m_top &&
               m_builder.entries[parentOf(next)].node.operation == target) {
            next = parentOf(next);
        }
        return m_builder.add({kind, label, parentOf(next)},
                             std::max(0.0, m_builder.entries[next].position - 0.5));
    }

    bool startsArm(Vertex vertex) const {
        const auto sources = m_flow.graph().predecessors[vertex];
        return sources.size() == 1 && m_dominators.parent(vertex) &&
               m_flow.graph().successors[sources.front()].size() > 1;
    }

    bool isLoopHeader(Vertex vertex) const {
        return std::ranges::any_of(m_flow.graph().predecessors[vertex], [&](Vertex source) {
            return m_dominators.dominates(vertex, source);
        });
    }

    /// A block stays in the region of its dominator, unless it is past the end of that or of one
    /// around it.
    NodeId regionFor(Vertex vertex, NodeId dominatorRegion) const {
        NodeId chosen = dominatorRegion;
        for (NodeId region = dominatorRegion; region != m_top; region = parentOf(region)) {
            const Node& node = m_builder.entries[region].node;
            if (node.kind == Node::Kind::Arm) {
                continue;
            }
            const BlockId block = m_program.operations[node.operation].block;
            const Vertex header = m_flow.vertex(block);
            const BlockId merge = m_program.blocks[block].merge;
            const bool isLoop = node.kind == Node::Kind::Loop;
            const bool isPast = merge    ? merge == m_flow.block(vertex)
                                : isLoop ? !m_loops.contains(header, vertex)
                                         : m_postDominators[header] == vertex;
            const auto successors = m_flow.graph().successors[vertex];
            if (isPast) {
                chosen = parentOf(region);
            } else if (isLoop && successors.size() == 1 && successors.front() == header) {
                chosen = region;
            }
        }
        return chosen;
    }

    GraphBuilder& m_builder;
    const Program& m_program;
    const ControlFlow& m_flow;
    NodeId m_top;
    DominatorTree m_dominators;
    Table<Vertex, Vertex> m_postDominators;
    LoopForest m_loops;
};

} // namespace

Table<Vertex, NodeId> addBlocks(GraphBuilder& builder, const Program& program,
                                const ControlFlow& flow, NodeId parent, Node::Kind kind) {
    return BlockGrouper(builder, program, flow, parent).addAll(kind);
}

} // namespace fixscope
