#pragma once

#include "core/cfg/dominators.h"

namespace fixscope {

/// Ferrante, Ottenstein and Warren's relation (1987), on a graph whose last vertex is its exit.
struct PostDominance {
    explicit PostDominance(const Digraph& graph)
        : parents(immediateDominators(graph.reversed(), Vertex(graph.size - 1))) {}

    /// Visits the vertices that run or not according to whether `arc` is taken, until `visit`
    /// returns false. They post-dominate its target, short of the first that would run anyway.
    void forEachDependent(Digraph::Arc arc, auto visit) const {
        for (Vertex on = arc.to; on != parents[arc.from] && parents[on] && visit(on);) {
            on = parents[on];
        }
    }

    /// The immediate post-dominators. The exit has none, nor has a vertex that cannot reach it.
    Table<Vertex, Vertex> parents;
};

} // namespace fixscope
