#pragma once

#include "core/cfg/dominator_tree.h"

namespace fixscope {

/// The nesting of the loops that vertex 0 can reach, as in Tarjan's "Testing flow graph
/// reducibility" (1974). A loop with several ways in is headed by the one that a depth-first
/// search meets first, and its other ways in are not followed.
class LoopForest {
public:
    explicit LoopForest(const Digraph& graph);

    /// A header is in its own loop.
    bool contains(Vertex header, Vertex vertex) const {
        return m_nesting.dominates(Vertex(header.value + 1), Vertex(vertex.value + 1));
    }

    /// For each vertex, the header of the innermost loop around it, and the number of such loops.
    /// Neither counts a loop that the vertex heads itself.
    Table<Vertex, Vertex> enclosing;
    Table<Vertex, std::uint32_t> depth;
    std::vector<bool> isHeader;

private:
    DominatorTree findLoops(const Digraph& graph);

    /// The forest under one more root, so that vertex n is n + 1 here.
    DominatorTree m_nesting;
};

} // namespace fixscope
