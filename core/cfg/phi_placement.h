#pragma once

#include "core/cfg/dominator_tree.h"

namespace fixscope {

/// Finds where the assignments of a variable meet: their iterated dominance frontier (Cytron and
/// others, 1991). SSA form can grow as the square of a function's size, so this throws InputError
/// once it is far larger than any real function needs.
class PhiPlacement {
public:
    PhiPlacement(const Digraph& graph, const DominatorTree& dominators);

    /// The vertices that need a phi for a variable that `writers` assign. If it has a `scope`,
    /// it is dead outside what that vertex strictly dominates.
    std::vector<Vertex> place(std::vector<Vertex> writers, Vertex scope = {});

    /// For each vertex, those where its dominance ends (Cooper, Harvey and Kennedy, 2001).
    const Lists<Vertex, Vertex> frontiers;

private:
    const Digraph& m_graph;
    const DominatorTree& m_dominators;
    /// For each vertex, the number of the last variable that got a phi there.
    Table<Vertex, std::uint32_t> m_lastPlaced;
    std::uint32_t m_variableCount = 0;
    std::size_t m_inputCount = 0;
};

} // namespace fixscope
