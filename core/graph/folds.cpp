#include "core/graph/folds.h"

namespace fixscope {
namespace {

constexpr std::size_t boxesAtFirst = 48;
constexpr std::size_t blocksAtFirst = 6;

} // namespace

Folds::Folds(const Graph& graph, bool allOpen) : m_isOpen(graph.nodes.size(), allOpen) {
    setOpen(Graph::root, true);
}

Folds Folds::firstLook(const Graph& graph) {
    Folds folds(graph);
    std::vector<NodeId> shown = graph.children(Graph::root);
    std::size_t boxCount = shown.size();
    // Level by level, so that what is open is an overview. A callee stays shut: its caller's
    // box already says what it does.
    for (std::size_t next = 0; next < shown.size(); ++next) {
        const NodeId node = shown[next];
        const std::vector<NodeId> children = graph.children(node);
        const bool isLoop = graph.nodes[node].kind == Node::Kind::Loop;
        const bool fits = graph.nodes[Graph::root].weight <= boxesAtFirst ||
                          boxCount + children.size() <= boxesAtFirst / (isLoop ? 1 : 2);
        if (!graph.nodes[node].isLeafKind() && fits) {
            folds.setOpen(node, true);
            boxCount += children.size();
            shown.insert(shown.end(), children.begin(), children.end());
        }
    }
    // Code with control flow is read from its start, so that should show instructions.
    std::size_t blocksShown = 0;
    for (const NodeId node : graph.nodes.ids()) {
        if (graph.nodes[node].kind == Node::Kind::Block) {
            folds.reveal(graph, node);
            if (++blocksShown == blocksAtFirst) {
                break;
            }
        }
    }
    return folds;
}

void Folds::reveal(const Graph& graph, NodeId node) {
    for (NodeId region = graph.nodes[node].parent; region; region = graph.nodes[region].parent) {
        setOpen(region, true);
    }
}

NodeId Folds::visible(const Graph& graph, NodeId node) const {
    for (NodeId region = graph.nodes[node].parent; region; region = graph.nodes[region].parent) {
        node = isOpen(region) ? node : region;
    }
    return node;
}

std::vector<NodeId> Folds::openNodes() const {
    std::vector<NodeId> open;
    for (std::size_t node = 0; node < m_isOpen.size(); ++node) {
        if (m_isOpen[node]) {
            open.emplace_back(node);
        }
    }
    return open;
}

} // namespace fixscope
