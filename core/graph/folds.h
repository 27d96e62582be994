#pragma once

#include "core/graph/graph.h"

namespace fixscope {

/// Which regions of a graph are open. An open block shows all its rows, however many.
class Folds {
public:
    Folds() = default;
    explicit Folds(const Graph& graph, bool allOpen = false);

    /// Opens what fits in a first picture: all of a small graph, the start of a large one.
    static Folds firstLook(const Graph& graph);

    bool isOpen(NodeId node) const { return m_isOpen[node.value]; }
    void setOpen(NodeId node, bool isOpen) { m_isOpen[node.value] = isOpen || node == Graph::root; }
    /// Opens every region around `node`.
    void reveal(const Graph& graph, NodeId node);
    /// The node itself, or the outermost folded region around it.
    NodeId visible(const Graph& graph, NodeId node) const;
    std::vector<NodeId> openNodes() const;

    bool operator==(const Folds&) const = default;

private:
    std::vector<bool> m_isOpen;
};

} // namespace fixscope
