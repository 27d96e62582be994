#include "core/graph/folds.h"

#include <queue>

namespace fixscope {
namespace {

/// A graph of up to this many leaves opens whole. A larger one opens to about as many boxes.
constexpr std::size_t boxesAtFirst = 48;
constexpr std::size_t fewestBoxes = 20;
constexpr std::size_t boxesAroundMainCallee = 6;
constexpr std::size_t orderedAtFirst = 20;
constexpr std::size_t blocksAtFirst = 3;

} // namespace

Folds::Folds(const Graph& graph, bool allOpen) : m_isOpen(graph.nodes.size(), allOpen) {
    setOpen(Graph::root, true);
}

Folds Folds::initial(const Graph& graph) {
    Folds folds(graph);
    const std::uint32_t total = graph.nodes[Graph::root].weight;
    std::priority_queue<std::pair<std::uint32_t, NodeId>> folded;
    std::size_t boxCount = 1;
    // The largest region first, so that the boxes end up of like size, but a scope that a person
    // named before a slice of the same size.
    for (folded.emplace(total, Graph::root); !folded.empty();) {
        const NodeId region = folded.top().second;
        const std::uint32_t weight = graph.nodes[region].weight;
        folded.pop();
        const std::vector<NodeId> children = graph.children(region);
        const std::size_t after = boxCount + children.size() - 1;
        // A callee stays shut, as its caller's box says what it does, unless it is the main thing.
        const bool isMain =
            weight > total / 2 &&
            boxCount < (graph.nodes[region].isLeafKind() ? boxesAroundMainCallee : boxesAtFirst);
        const Node::Kind kind = graph.nodes[region].kind;
        const bool isNamed = kind == Node::Kind::Loop || kind == Node::Kind::Function ||
                             !graph.nodes[region].title.empty();
        const bool fits =
            total <= boxesAtFirst || boxCount < fewestBoxes || (isNamed && after <= boxesAtFirst);
        if (isMain || (fits && !graph.nodes[region].isLeafKind())) {
            folds.setOpen(region, true);
            boxCount = after;
            for (const NodeId child : children) {
                if (graph.isRegion(child)) {
                    const Node& node = graph.nodes[child];
                    folded.emplace(node.weight * (node.title.empty() ? 1 : 4), child);
                }
            }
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
    // An order of effects is read from its start too, and that should show operations.
    NodeId next(1);
    for (std::size_t shown = 0;
         !graph.groups.empty() && shown < orderedAtFirst && next.value < graph.nodes.size();) {
        const bool isOperation = graph.nodes[next].kind == Node::Kind::Operation;
        if (isOperation) {
            folds.reveal(graph, next);
            ++shown;
        }
        const bool isBulky = graph.nodes[next].kind == Node::Kind::Group &&
                             graph.nodes[next].weight > orderedAtFirst / 2;
        next = NodeId(isOperation || isBulky ? graph.nodes[next].end : next.value + 1);
    }
    return folds;
}

void Folds::reveal(const Graph& graph, NodeId node) {
    for (NodeId region = graph.nodes[node].parent; region; region = graph.nodes[region].parent) {
        setOpen(region, true);
    }
}

} // namespace fixscope
