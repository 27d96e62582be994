#include "core/graph/graph_builder.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::uint32_t smallestRegion = 4;
/// In a callee of more operations than this, frames are kept only where they set things apart.
constexpr std::uint32_t largeCallee = 48;
/// Deeper frames would take more room than what is in them.
constexpr std::uint32_t deepestFrame = 12;

} // namespace

GraphBuilder::GraphBuilder(const Program& program, const GraphOptions& options)
    : m_program(program),
      m_followsData(options.kind == GraphKind::DataFlow && !program.hasControlFlow()) {
    entries.add({{Node::Kind::Function, program.functions[options.function].header, {}}});
}

NodeId GraphBuilder::add(Node node, double position) {
    const std::uint32_t depth = entries[node.parent].depth + 1;
    return entries.add({std::move(node), position, depth});
}

std::uint32_t GraphBuilder::intern(const std::string& text) {
    const auto [found, isNew] = m_labels.try_emplace(text, m_labels.size());
    if (isNew) {
        m_graph.labels.push_back(text);
    }
    return found->second;
}

void GraphBuilder::computeWeights() {
    std::vector<double> moments(entries.size());
    for (std::uint32_t index = entries.size() - 1; index > 0; --index) {
        Entry& entry = entries[NodeId(index)];
        entry.node.weight += entry.node.isLeafKind() && entry.isKept ? 1 : 0;
        if (entry.position < 0 && entry.node.weight > 0) {
            entry.position = moments[index] / entry.node.weight;
        }
        entries[entry.node.parent].node.weight += entry.node.weight;
        moments[entry.node.parent.value] += entry.position * entry.node.weight;
    }
}

/// Afterwards the nodes that stay are those that are kept, and each has a parent that stays.
void GraphBuilder::dissolveSmallRegions() {
    Table<NodeId, std::uint32_t> childCounts(entries.size());
    Table<NodeId, std::uint32_t> largeScopes(entries.size());
    Table<NodeId, std::uint32_t> largestCallers(entries.size());
    for (const Entry& entry : entries) {
        if (entry.node.parent && entry.node.weight > 0) {
            ++childCounts[entry.node.parent];
            std::uint32_t& largest = largestCallers[entry.node.parent];
            largest = std::max(largest, entry.node.isLeafKind() ? entry.node.weight : 0);
            largeScopes[entry.node.parent] +=
                entry.node.kind == Node::Kind::Group &&
                        10 * entry.node.weight > entries[entry.node.parent].node.weight
                    ? 1U
                    : 0U;
        }
    }
    for (const NodeId id : IndexRange<NodeId>{1, entries.size()}) {
        Entry& entry = entries[id];
        Node& node = entry.node;
        const Entry& parent = entries[node.parent];
        const bool isOnlyChild = childCounts[node.parent] == 1;
        // These say little that their parent or their child does not: the body of a loop, the only
        // large scope among its siblings if it has scopes of its own, and a scope round one loop.
        const bool isRepetition =
            m_followsData && node.weight > largeCallee &&
            (node.kind == Node::Kind::Function
                 ? 5 * node.weight > 4 * parent.node.weight
                 : node.kind == Node::Kind::Group &&
                       ((largeScopes[node.parent] == 1 && largeScopes[id] > 0) ||
                        3 * largestCallers[id] > 2 * node.weight));
        if (!parent.isKept) {
            if (isOnlyChild && !parent.node.title.empty() && !node.title.empty()) {
                node.title = parent.node.title + "/" + node.title;
            }
            entry.position = isOnlyChild ? parent.position : entry.position;
            node.parent = parent.node.parent;
        }
        entry.depth = entries[node.parent].depth + 1;
        const bool isControl = node.kind == Node::Kind::Branch || node.kind == Node::Kind::Arm;
        const bool mayDissolve =
            isControl || (node.kind == Node::Kind::Group && !entry.staysWhenSmall);
        // Folding most of its parent away, as each `else if` of a chain would, gives no overview.
        const double share = 1.0 * node.weight / std::max(1U, entries[node.parent].node.weight);
        const bool isNeedless = node.weight < smallestRegion || childCounts[id] == 1 ||
                                share > (isControl ? 0.6 : 0.95) || entry.depth > deepestFrame;
        entry.isKept = node.weight > 0 && !(mayDissolve && isNeedless) && !isRepetition;
    }
}

void GraphBuilder::indexOperations(const Table<NodeId, NodeId>& numbers) {
    m_graph.nodeOf = Table<OperationId, NodeId>(m_program.operations.size());
    const auto show = [&](OperationId operation, NodeId node) {
        m_graph.nodeOf[operation] = std::min(m_graph.nodeOf[operation], node);
    };
    for (const NodeId id : m_graph.nodes.ids()) {
        if (m_graph.nodes[id].kind == Node::Kind::Operation) {
            show(m_graph.nodes[id].operation, id);
        }
    }
    for (const auto& [operation, node] : absorbed) {
        show(operation, numbers[node]);
    }
    std::erase_if(blocks, [&](const auto& shown) { return !numbers[shown.second]; });
    m_graph.showsBlocks = !blocks.empty();
    m_graph.blocksOf = Lists<NodeId, BlockId>(m_graph.nodes.size(), [&](auto add) {
        for (const auto& [block, node] : blocks) {
            add(numbers[node], block);
        }
    });
    for (const auto& [block, node] : blocks) {
        for (const OperationId operation : m_program.blocks[block].operations) {
            show(operation, numbers[node]);
        }
    }
}

Graph GraphBuilder::finish() && {
    computeWeights();
    dissolveSmallRegions();
    if (m_followsData) {
        m_users = siblingUsers();
    }
    const IndexRange<NodeId> added = entries.ids();
    m_children = Table<NodeId, std::vector<NodeId>>(entries.size());
    for (const NodeId id : added) {
        if (entries[id].isKept && entries[id].node.parent) {
            m_children[entries[id].node.parent].push_back(id);
        }
    }
    for (const NodeId id : added) {
        std::vector<NodeId> siblings = std::move(m_children[id]);
        std::ranges::sort(siblings, {},
                          [&](NodeId child) { return std::pair(entries[child].position, child); });
        siblings = limitChildren(id, std::move(siblings));
        m_children[id] = std::move(siblings);
    }

    Table<NodeId, NodeId> numbers(entries.size());
    m_graph.nodes.reserve(entries.size());
    for (std::vector<std::pair<NodeId, NodeId>> pending{{Graph::root, {}}}; !pending.empty();) {
        const auto [id, parent] = pending.back();
        pending.pop_back();
        entries[id].node.parent = parent;
        entries[id].node.end = m_graph.nodes.size() + 1;
        numbers[id] = m_graph.nodes.add(std::move(entries[id].node));
        for (auto child = m_children[id].rbegin(); child != m_children[id].rend(); ++child) {
            pending.emplace_back(*child, numbers[id]);
        }
    }

    for (std::uint32_t index = m_graph.nodes.size() - 1; index > 0; --index) {
        const Node& node = m_graph.nodes[NodeId(index)];
        m_graph.nodes[node.parent].end = std::max(m_graph.nodes[node.parent].end, node.end);
    }
    indexOperations(numbers);
    for (Arc arc : arcs) {
        arc.from = numbers[arc.from];
        arc.to = numbers[arc.to];
        if (arc.from && arc.to) {
            m_graph.arcs.add(arc);
        }
    }
    m_graph.groups = std::move(groups);
    return std::move(m_graph);
}

} // namespace fixscope
