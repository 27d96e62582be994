#include "core/graph/graph_builder.h"

#include <algorithm>
#include <cmath>

namespace fixscope {
namespace {

/// Up to this many boxes are quick to lay out, and to take in.
constexpr std::size_t mostChildren = 32;
/// A small region may have more children, since slicing would hide it for little gain.
constexpr std::size_t mostInSmallRegion = 56;
constexpr std::size_t smallRegion = 200;
constexpr std::uint32_t smallestRegion = 4;
/// Deeper frames would take more room than what is in them.
constexpr std::uint32_t deepestFrame = 12;

} // namespace

GraphBuilder::GraphBuilder(const Program& program, FunctionId function) : m_program(program) {
    entries.add({{Node::Kind::Function, program.functions[function].header, {}}});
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
    for (const Entry& entry : entries) {
        if (entry.node.parent && entry.node.weight > 0) {
            ++childCounts[entry.node.parent];
        }
    }
    for (const NodeId id : IndexRange<NodeId>{1, entries.size()}) {
        Entry& entry = entries[id];
        Node& node = entry.node;
        const Entry& parent = entries[node.parent];
        const bool isOnlyChild = childCounts[node.parent] == 1;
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
        entry.isKept = node.weight > 0 && !(mayDissolve && isNeedless);
    }
}

NodeId GraphBuilder::addSlice(std::span<const NodeId> members) {
    if (members.size() == 1) {
        return members.front();
    }
    Node node{Node::Kind::Slice, entries[members.front()].node.operation, {}};
    for (const NodeId member : members) {
        node.weight += entries[member].node.weight;
    }
    m_children.add({members.begin(), members.end()});
    return entries.add({std::move(node)});
}

/// Groups siblings into slices of about equal length, and those again, until few are left.
std::vector<NodeId> GraphBuilder::sliceEvenly(std::vector<NodeId> siblings) {
    while (siblings.size() > mostChildren) {
        const auto count = static_cast<double>(siblings.size());
        const double levels = std::ceil(std::log(count) / std::log(mostChildren));
        const double length = std::max(12.0, std::pow(count, 1 / levels));
        const auto sliceCount = static_cast<std::size_t>(std::ceil(count / length));
        std::vector<NodeId> slices;
        for (std::size_t number = 0; number < sliceCount; ++number) {
            const std::size_t first = siblings.size() * number / sliceCount;
            const std::size_t last = siblings.size() * (number + 1) / sliceCount;
            slices.push_back(addSlice(std::span(siblings).subspan(first, last - first)));
        }
        siblings = std::move(slices);
    }
    return siblings;
}

/// Where there are too many siblings, the large ones stay and each run between them becomes a
/// slice.
std::vector<NodeId> GraphBuilder::limitChildren(std::vector<NodeId> siblings) {
    std::size_t total = 0;
    for (const NodeId sibling : siblings) {
        total += entries[sibling].node.weight;
    }
    if (siblings.size() <= (total <= smallRegion ? mostInSmallRegion : mostChildren)) {
        return siblings;
    }
    const auto isLarge = [&](NodeId sibling) {
        return entries[sibling].node.weight * std::size_t{16} > total;
    };
    if (std::ranges::none_of(siblings, isLarge)) {
        return sliceEvenly(std::move(siblings));
    }
    std::vector<NodeId> limited;
    for (auto start = siblings.begin(); start != siblings.end();) {
        const auto end = isLarge(*start) ? start + 1 : std::find_if(start, siblings.end(), isLarge);
        limited.push_back(addSlice(sliceEvenly({start, end})));
        start = end;
    }
    return limited;
}

Graph GraphBuilder::finish() && {
    computeWeights();
    dissolveSmallRegions();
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
        siblings = limitChildren(std::move(siblings));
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
    m_graph.nodeOf = Table<OperationId, NodeId>(m_program.operations.size());
    for (std::uint32_t index = m_graph.nodes.size() - 1; index > 0; --index) {
        const Node& node = m_graph.nodes[NodeId(index)];
        m_graph.nodes[node.parent].end = std::max(m_graph.nodes[node.parent].end, node.end);
        if (node.kind == Node::Kind::Block) {
            m_graph.showsBlocks = true;
            const BlockId block = m_program.operations[node.operation].block;
            for (const OperationId operation : m_program.blocks[block].operations) {
                m_graph.nodeOf[operation] = NodeId(index);
            }
        } else if (node.kind == Node::Kind::Operation) {
            m_graph.nodeOf[node.operation] = NodeId(index);
        }
    }
    for (const auto& [operation, node] : absorbed) {
        m_graph.nodeOf[operation] = std::min(m_graph.nodeOf[operation], numbers[node]);
    }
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
