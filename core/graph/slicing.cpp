// Limits the children of each region to as many as a person can take in, by grouping them in
// slices.

#include "core/graph/graph_builder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

namespace fixscope {
namespace {

/// Up to this many boxes are quick to lay out, and to take in.
constexpr std::size_t mostChildren = 32;
/// A small region may have more children, since slicing would hide it for little gain.
constexpr std::size_t mostInSmallRegion = 56;
constexpr std::size_t smallRegion = 200;
/// Among more operations than this, a few large loops or scopes would be hard to see.
constexpr std::size_t mostAroundLargeChildren = 10;
constexpr std::size_t fewestInSlice = 4;

} // namespace

NodeId GraphBuilder::addSlice(std::span<const NodeId> members, std::string title) {
    if (members.size() == 1) {
        return members.front();
    }
    Node node{Node::Kind::Slice, entries[members.front()].node.operation, {}, std::move(title)};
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

/// For each node, the siblings that it or anything inside it has an arc to.
Lists<NodeId, NodeId> GraphBuilder::siblingUsers() const {
    std::vector<std::pair<NodeId, NodeId>> pairs;
    const auto parentOf = [&](NodeId node) { return entries[node].node.parent; };
    for (const Arc& arc : arcs) {
        NodeId from = arc.from;
        NodeId to = arc.to;
        while (parentOf(from) != parentOf(to)) {
            NodeId& deeper = entries[from].depth >= entries[to].depth ? from : to;
            deeper = parentOf(deeper);
        }
        pairs.emplace_back(from, to);
    }
    return {entries.size(), [&](auto add) {
                for (const auto& [from, to] : pairs) {
                    add(from, to);
                }
            }};
}

/// Returns the number of the slice for each sibling: `2 * n` for one that goes before the nth large
/// sibling, and `2 * n + 1` for that sibling itself. A block goes by its position, and an operation
/// before the first large sibling that needs it.
std::vector<std::size_t> GraphBuilder::sliceNumbers(NodeId region, std::span<const NodeId> siblings,
                                                    const std::vector<bool>& isLarge) const {
    std::vector<std::size_t> numbers;
    // What was moved in from outside, because the region needs it, goes first.
    std::map<NodeId, std::size_t> known{{region, 0}};
    std::size_t last = 0;
    for (std::size_t at = 0; at < siblings.size(); ++at) {
        numbers.push_back(last + (isLarge[at] ? 1 : 0));
        last += isLarge[at] ? 2U : 0U;
        known[siblings[at]] = numbers.back();
    }
    for (std::size_t at = siblings.size(); m_followsData && at-- > 0;) {
        if (!isLarge[at]) {
            numbers[at] = last;
            for (const NodeId user : m_users[siblings[at]]) {
                if (const auto found = known.find(user);
                    found != known.end() && user != siblings[at]) {
                    numbers[at] = std::min(numbers[at], found->second / 2 * 2);
                }
            }
            known[siblings[at]] = numbers[at];
        }
    }
    return numbers;
}

/// A few operations that only prepare for a scope go into it. Returns whether these have.
bool GraphBuilder::moveIntoScope(std::span<const NodeId> members, NodeId scope) {
    std::uint32_t weight = 0;
    for (const NodeId member : members) {
        weight += entries[member].node.weight;
    }
    Node& node = entries[scope].node;
    if (!m_followsData || node.kind != Node::Kind::Group || members.size() >= fewestInSlice ||
        weight > node.weight) {
        return false;
    }
    node.weight += weight;
    m_children[scope].insert(m_children[scope].end(), members.begin(), members.end());
    return true;
}

/// Such as "12 arguments" or "before attention".
std::string GraphBuilder::sliceTitle(std::span<const NodeId> members, NodeId large,
                                     bool isBefore) const {
    const auto arguments = std::ranges::count_if(members, [&](NodeId member) {
        const Node& node = entries[member].node;
        return node.kind == Node::Kind::Operation &&
               m_program.operations[node.operation].kind == OperationKind::Parameter;
    });
    if (std::cmp_equal(arguments, members.size())) {
        return std::to_string(arguments) + " arguments";
    }
    const Node& node = entries[large].node;
    const std::string name =
        !node.title.empty() ? node.title : m_program.regionTitle(node.operation);
    return (isBefore ? "before " : "after ") +
           (name.empty() ? m_program.name(node.operation) : name.substr(0, name.find(", ")));
}

/// Where there are too many siblings, the large ones stay and the rest become slices between them.
std::vector<NodeId> GraphBuilder::limitChildren(NodeId region, std::vector<NodeId> siblings) {
    std::size_t total = 0;
    for (const NodeId sibling : siblings) {
        total += entries[sibling].node.weight;
    }
    const bool fits = siblings.size() <= (total <= smallRegion ? mostInSmallRegion : mostChildren);
    if (fits && (!m_followsData || total <= mostInSmallRegion ||
                 siblings.size() <= mostAroundLargeChildren)) {
        return siblings;
    }
    std::vector<bool> isLarge;
    std::vector<NodeId> large;
    for (const NodeId sibling : siblings) {
        // A fusion is no landmark, however much is in it, unless it is much of the whole.
        const Node& node = entries[sibling].node;
        isLarge.push_back(
            node.weight * std::size_t{m_followsData && node.isLeafKind() ? 8U : 16U} > total ||
            (m_followsData && !node.title.empty() && node.weight * std::size_t{28} > total));
        if (isLarge.back()) {
            large.push_back(sibling);
        }
    }
    if (large.empty()) {
        return fits ? siblings : sliceEvenly(std::move(siblings));
    }
    std::vector<std::vector<NodeId>> slices(2 * large.size() + 1);
    for (std::size_t at = 0; const std::size_t number : sliceNumbers(region, siblings, isLarge)) {
        slices[number].push_back(siblings[at++]);
    }
    std::vector<NodeId> limited;
    for (std::size_t number = 0; number < slices.size(); ++number) {
        const std::vector<NodeId>& members = slices[number];
        const std::size_t room =
            mostInSmallRegion -
            std::min(mostInSmallRegion, limited.size() + slices.size() - number);
        if (number % 2 == 0 && number / 2 < large.size() &&
            moveIntoScope(members, large[number / 2])) {
            continue;
        }
        if (members.size() < 2 || (m_followsData && members.size() == 2 && room > 0)) {
            limited.insert(limited.end(), members.begin(), members.end());
        } else {
            const bool isBefore = number / 2 < large.size();
            const std::string title =
                m_followsData
                    ? sliceTitle(members, isBefore ? large[number / 2] : large.back(), isBefore)
                    : "";
            limited.push_back(addSlice(sliceEvenly(members), title));
        }
    }
    return limited;
}

} // namespace fixscope
