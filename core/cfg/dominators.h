#pragma once

#include "core/support/index.h"

namespace fixscope {

using Vertex = Index<struct VertexTag>;

/// A directed graph on the vertices 0 to size - 1.
struct Digraph {
    struct Arc {
        Vertex from;
        Vertex to;
    };

    Digraph(std::uint32_t vertexCount, std::span<const Arc> arcs);

    Digraph reversed() const {
        Digraph copy = *this;
        std::swap(copy.successors, copy.predecessors);
        return copy;
    }

    std::uint32_t size = 0;
    Lists<Vertex, Vertex> successors;
    Lists<Vertex, Vertex> predecessors;
};

/// A depth-first search that takes successors in their order. It lists reachable vertices only.
struct DepthFirstSearch {
    DepthFirstSearch(const Digraph& graph, Vertex root);

    std::vector<Vertex> preorder;
    std::vector<Vertex> postorder;
    Table<Vertex, Vertex> parent;
};

/// The immediate dominator of each vertex, by Lengauer and Tarjan's algorithm with path
/// compression. The root, and the vertices that it cannot reach, have none.
Table<Vertex, Vertex> immediateDominators(const Digraph& graph, Vertex root);

} // namespace fixscope
