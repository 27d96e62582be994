#pragma once

#include "core/cfg/loops.h"

#include <optional>

namespace fixscope {

/// Where the paths that part at each branch meet again, and which loops they leave at different
/// iterations (Rosemann, Moll and Hack, "An abstract interpretation for SPMD divergence on
/// reducible control flow graphs", 2021).
struct SyncDependence {
    /// None for a graph that is irreducible, or that would take quadratic time.
    static std::optional<SyncDependence> of(const Digraph& graph, const DominatorTree& dominators,
                                            const LoopForest& loops);

    /// For each vertex, the branches from which two paths that share no vertex lead to it.
    Table<Vertex, std::vector<Vertex>> joins;
    /// For each loop's header, the branches from which one such path goes round and another leaves.
    Table<Vertex, std::vector<Vertex>> exits;
};

} // namespace fixscope
