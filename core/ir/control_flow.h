#pragma once

#include "core/cfg/control_dependence.h"
#include "core/ir/program.h"

namespace fixscope {

/// `block` runs or not according to whether `edge` is taken.
struct ControlDependence {
    EdgeId edge;
    BlockId block;
};

/// The control-flow graph of one function that has a body. Vertex n is its nth block.
class ControlFlow {
public:
    ControlFlow(const Program& program, FunctionId function);

    const Digraph& graph() const { return m_graph; }
    Vertex vertex(BlockId block) const { return Vertex(block.value - m_blocks.first); }
    BlockId block(Vertex vertex) const { return m_blocks[vertex.value]; }

    /// The blocks that the entry can reach, each before its successors except round loops.
    std::span<const BlockId> reversePostorder() const { return m_reversePostorder; }
    bool isReachable(BlockId block) const {
        return block == m_blocks.front() || m_search.parent[vertex(block)];
    }

    Table<Vertex, Vertex> dominators() const;
    /// One further vertex, the last, is an exit that follows every block without successors.
    /// A block that can reach no exit has no post-dominator.
    Table<Vertex, Vertex> postDominators() const { return postDominance().parents; }
    /// Ferrante, Ottenstein and Warren's relation, among the blocks that can reach an exit.
    std::vector<ControlDependence> controlDependences() const;

private:
    PostDominance postDominance() const;

    const Program& m_program;
    IndexRange<BlockId> m_blocks;
    Digraph m_graph;
    DepthFirstSearch m_search;
    std::vector<BlockId> m_reversePostorder;
};

} // namespace fixscope
