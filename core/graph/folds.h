#pragma once

#include "core/graph/graph.h"

namespace fixscope {

/// Which regions of a graph are open.
class Folds {
public:
    Folds() = default;
    explicit Folds(const Graph& graph, bool allOpen = false);

    /// Opens what fits in a first picture: all of a small graph, and of a large one the part around
    /// `subject` or, if there is none, the start.
    static Folds initial(const Graph& graph, NodeId subject = {});

    bool isOpen(NodeId node) const { return m_isOpen[node.value]; }
    void setOpen(NodeId node, bool isOpen) { m_isOpen[node.value] = isOpen || node == Graph::root; }
    /// Opens every region around `node`.
    void reveal(const Graph& graph, NodeId node);

private:
    std::vector<bool> m_isOpen;
};

} // namespace fixscope
