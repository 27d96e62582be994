// What a region is called, and what is said of it while it is folded.

#include "core/graph/graph.h"
#include "core/ir/text.h"

#include <algorithm>
#include <map>

namespace fixscope {
namespace {

constexpr std::size_t longestEndName = 20;
constexpr std::size_t commonestListed = 3;

/// "Block_0_Dense … Block_7_Norm" for params__Block_0__Dense and params__Block_7__Norm.
std::string rangeOfNames(std::string first, std::string last) {
    if (first.size() > longestEndName || last.size() > longestEndName) {
        for (std::string* name : {&first, &last}) {
            const auto isDoubled = [](char left, char right) {
                return left == '_' && right == '_';
            };
            name->erase(std::ranges::unique(*name, isDoubled).begin(), name->end());
        }
        // Of what they share, one word stays, since it is what a number would be counting.
        auto shared =
            static_cast<std::size_t>(std::ranges::mismatch(first, last).in1 - first.begin());
        for (int word = 0; word < 2 && shared > 0; ++word) {
            const std::size_t separator = first.find_last_of("_/", shared - 1);
            shared = separator == std::string::npos ? 0 : separator;
        }
        first.erase(0, shared == 0 ? 0 : shared + 1);
        last.erase(0, shared == 0 ? 0 : shared + 1);
    }
    return oneLine(first, longestEndName) + " … " + oneLine(last, longestEndName);
}

std::string ownName(const Program& program, const Node& node) {
    const std::string name = node.title.empty() ? program.name(node.operation) : node.title;
    return name.empty() ? "line " + std::to_string(program.line(node.operation)) : name;
}

/// A slice is named after its ends. The names that a person chose say the most, so it goes by its
/// scopes if it has any, or else by its parameters.
std::string sliceName(const Graph& graph, const Program& program, NodeId slice) {
    const auto meaning = [&](const Node& node) {
        const Operation& operation = program.operations[node.operation];
        return !node.title.empty()                          ? 3
               : operation.kind == OperationKind::Parameter ? 2
               : operation.hasResult                        ? 1
                                                            : 0;
    };
    const Node* first = nullptr;
    const Node* last = nullptr;
    for (NodeId id = slice; id.value < graph.nodes[slice].end;) {
        const Node& node = graph.nodes[id];
        if (node.kind == Node::Kind::Slice) {
            id = NodeId(id.value + 1);
            continue;
        }
        first = first == nullptr || meaning(node) > meaning(*first) ? &node : first;
        last = meaning(node) == meaning(*first) ? &node : last;
        id = NodeId(node.end);
    }
    if (first == nullptr || last == nullptr) {
        return {};
    }
    return first == last ? "around " + ownName(program, *first)
                         : rangeOfNames(ownName(program, *first), ownName(program, *last));
}

} // namespace

std::string Graph::title(const Program& program, NodeId node) const {
    switch (nodes[node].kind) {
    case Node::Kind::Loop:
        return "loop " + ownName(program, nodes[node]);
    case Node::Kind::Branch:
        return "branch " + ownName(program, nodes[node]);
    case Node::Kind::Arm:
        return "from " + ownName(program, nodes[node]);
    case Node::Kind::Slice:
        return sliceName(*this, program, node);
    default:
        return ownName(program, nodes[node]);
    }
}

std::string Graph::commonestOperations(const Program& program, NodeId region) const {
    std::map<std::uint16_t, std::pair<std::size_t, OperationId>> counts;
    for (const NodeId id : IndexRange<NodeId>{region.value + 1, nodes[region].end}) {
        const Operation& operation = program.operations[nodes[id].operation];
        const bool doesWork = operation.kind != OperationKind::Parameter &&
                              operation.kind != OperationKind::Constant &&
                              operation.kind != OperationKind::Terminator;
        if (nodes[id].kind == Node::Kind::Operation && !isRegion(id) && doesWork) {
            auto& [count, example] = counts[operation.opcode];
            ++count;
            example = nodes[id].operation;
        }
    }
    std::vector<std::pair<std::size_t, OperationId>> ranked;
    ranked.reserve(counts.size());
    for (const auto& [opcode, tally] : counts) {
        ranked.push_back(tally);
    }
    std::ranges::sort(ranked, std::greater());
    std::string text;
    for (const auto& [count, example] :
         std::span(ranked).first(std::min(ranked.size(), commonestListed))) {
        text += (text.empty() ? "" : ", ") + program.mnemonic(example);
    }
    return text;
}

} // namespace fixscope
