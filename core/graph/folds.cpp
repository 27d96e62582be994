#include "core/graph/folds.h"

#include <algorithm>
#include <queue>

namespace fixscope {
namespace {

/// A graph of up to this many leaves opens whole. A larger one of blocks opens to about as many.
constexpr std::size_t boxesAtFirst = 48;
constexpr std::size_t fewestBoxes = 20;
/// An overview of operations is read as a whole, and so should fit a screen.
constexpr std::size_t boxesInOverview = 16;
constexpr std::size_t boxesAroundMainPart = 7;
constexpr std::size_t orderedAtFirst = 20;
constexpr std::size_t blocksAtFirst = 3;

/// Opens the largest region first, so that the boxes end up of like size, but a scope that a person
/// named before a slice of the same size.
void openLargest(Folds& folds, const Graph& graph) {
    const std::uint32_t total = graph.nodes[Graph::root].weight;
    std::priority_queue<std::pair<std::uint32_t, NodeId>> folded;
    std::size_t boxCount = 1;
    for (folded.emplace(total, Graph::root); !folded.empty();) {
        const NodeId region = folded.top().second;
        const Node& node = graph.nodes[region];
        folded.pop();
        const std::vector<NodeId> children = graph.children(region);
        const std::size_t after = boxCount + children.size() - 1;
        // A callee stays shut, as its caller's box says what it does, unless it is the main thing.
        const bool isMain = node.weight > total / 2 &&
                            boxCount < (node.isLeafKind() ? boxesAroundMainPart : boxesAtFirst);
        const bool isNamed = node.kind == Node::Kind::Loop || node.kind == Node::Kind::Function ||
                             !node.title.empty();
        const bool fits =
            total <= boxesAtFirst || boxCount < fewestBoxes || (isNamed && after <= boxesAtFirst);
        if (isMain || (fits && !node.isLeafKind())) {
            folds.setOpen(region, true);
            boxCount = after;
            for (const NodeId child : children) {
                if (graph.isRegion(child)) {
                    folded.emplace(graph.nodes[child].weight *
                                       (graph.nodes[child].title.empty() ? 1 : 4),
                                   child);
                }
            }
        }
    }
}

/// Opens the regions that hold further structure, such as a loop with scopes in it, the largest
/// first. One that holds only operations stays folded, since its box says what they do.
void openOverview(Folds& folds, const Graph& graph, NodeId subject) {
    const std::uint32_t total = graph.nodes[Graph::root].weight;
    std::priority_queue<std::pair<std::uint32_t, NodeId>> folded;
    std::size_t boxCount = 1;
    for (folded.emplace(total, Graph::root); !folded.empty();) {
        const NodeId region = folded.top().second;
        const Node& node = graph.nodes[region];
        folded.pop();
        const std::vector<NodeId> children = graph.children(region);
        const bool hasStructure = std::ranges::any_of(children, [&](NodeId child) {
            const Node& inner = graph.nodes[child];
            return inner.kind == Node::Kind::Group ? inner.weight > total / 40
                                                   : inner.weight > total / 8;
        });
        const bool fits =
            boxCount + children.size() <= boxesInOverview * (node.weight > total / 5 ? 3 : 2) / 2;
        const bool isRest = node.kind == Node::Kind::Slice && !node.title.empty();
        // A picture of very few boxes has room for any large scope.
        const bool isLarge = node.kind == Node::Kind::Group && fits
                                 ? node.weight > total / 10
                                 : node.weight > (isRest ? total * 9 / 10 : total / 2);
        const bool isNeeded = isLarge && boxCount < boxesAroundMainPart;
        const bool isWorthOpening = fits && hasStructure && !isRest;
        if (region != Graph::root && !isNeeded && !isWorthOpening) {
            continue;
        }
        folds.setOpen(region, true);
        boxCount += children.size() - 1;
        for (const NodeId child : children) {
            if (graph.isRegion(child)) {
                folded.emplace(graph.nodes[child].weight +
                                   (graph.subtree(child).contains(subject) ? total : 0),
                               child);
            }
        }
    }
}

/// Code with control flow is read from its start, so that should show instructions.
void revealFirstBlocks(Folds& folds, const Graph& graph) {
    std::size_t shown = 0;
    for (NodeId node(0); shown < blocksAtFirst && node.value < graph.nodes.size(); ++node.value) {
        if (graph.nodes[node].kind == Node::Kind::Block) {
            folds.reveal(graph, node);
            ++shown;
        }
    }
}

/// An order of effects is read from its start too, and that should show operations.
void revealFirstEffects(Folds& folds, const Graph& graph) {
    NodeId next(1);
    for (std::size_t shown = 0; shown < orderedAtFirst && next.value < graph.nodes.size();) {
        const Node& node = graph.nodes[next];
        const bool isOperation = node.kind == Node::Kind::Operation;
        if (isOperation) {
            folds.reveal(graph, next);
            ++shown;
        }
        const bool isBulky = node.kind == Node::Kind::Group && node.weight > orderedAtFirst / 2;
        next = NodeId(isOperation || isBulky ? node.end : next.value + 1);
    }
}

} // namespace

Folds::Folds(const Graph& graph, bool allOpen) : m_isOpen(graph.nodes.size(), allOpen) {
    setOpen(Graph::root, true);
}

Folds Folds::initial(const Graph& graph, NodeId subject) {
    Folds folds(graph);
    if (!graph.hasControlFlow && graph.groups.empty() &&
        graph.nodes[Graph::root].weight > boxesAtFirst) {
        openOverview(folds, graph, subject);
        return folds;
    }
    openLargest(folds, graph);
    if (subject) {
        folds.reveal(graph, subject);
    } else if (graph.showsBlocks) {
        revealFirstBlocks(folds, graph);
    }
    if (!graph.groups.empty()) {
        revealFirstEffects(folds, graph);
    }
    return folds;
}

void Folds::reveal(const Graph& graph, NodeId node) {
    for (NodeId region = graph.nodes[node].parent; region; region = graph.nodes[region].parent) {
        setOpen(region, true);
    }
}

} // namespace fixscope
