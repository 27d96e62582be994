// What a region is called, and what is said of it while it is folded.

#include "core/graph/graph.h"
#include "core/support/text.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

namespace fixscope {
namespace {

constexpr std::size_t longestEndName = 20;
constexpr std::size_t kindsListed = 3;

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

/// The listing may name an operation after the one that it wraps.
std::string shownMnemonic(const Program& program, OperationId operation) {
    const std::vector<Token> tokens = program.tokens(operation, Verbosity::Brief);
    const auto found = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
    return found == tokens.end() ? program.mnemonic(operation) : found->text;
}

int importance(Category category) {
    switch (category) {
    case Category::Contraction:
    case Category::Communication:
        return 4;
    case Category::Reduction:
        return 3;
    case Category::Rearrangement:
        return 1;
    case Category::Plumbing:
        return 0;
    default:
        return 2;
    }
}

/// A fusion or a call does only what is inside it, but a reduction does more than it calls.
bool doesMoreThanItsCallee(const Graph& graph, const Program& program, NodeId caller) {
    const Category own = program.category(graph.nodes[caller].operation);
    return own != Category::Other &&
           std::ranges::none_of(
               IndexRange<NodeId>{caller.value + 1, graph.nodes[caller].end},
               [&](NodeId inner) { return program.category(graph.nodes[inner].operation) == own; });
}

std::string ownName(const Program& program, const Node& node) {
    const std::string name = node.title.empty() ? program.name(node.operation) : node.title;
    return name.empty() ? "line " + std::to_string(program.line(node.operation)) : name;
}

/// "params Block_37 … Block_77", if the names are such as params__Block_37__bias: of the numbers in
/// them, the one that takes the most values is what counts the layers.
std::string rangeOfLayers(std::span<const std::string> names) {
    struct Counter {
        std::set<std::string_view> values;
        std::string_view first;
        std::string_view last;
    };
    constexpr std::string_view digits = "0123456789";
    std::map<std::string_view, Counter> byPrefix;
    for (const std::string_view whole : names) {
        // What follows a dot only makes the name unique.
        const std::string_view name = withoutSigil(whole.substr(0, whole.find('.')));
        for (std::size_t at = name.find_first_of(digits); at != std::string_view::npos;) {
            const std::size_t end = name.find_first_not_of(digits, at);
            Counter& counter = byPrefix[name.substr(0, at)];
            counter.last = name.substr(at, end - at);
            counter.first = counter.values.empty() ? counter.last : counter.first;
            counter.values.insert(counter.last);
            at = name.find_first_of(digits, end);
        }
    }
    const auto best = std::ranges::max_element(
        byPrefix, {}, [](const auto& entry) { return entry.second.values.size(); });
    if (best == byPrefix.end() || best->second.first == best->second.last) {
        return {};
    }
    const auto& [prefix, counter] = *best;
    const std::size_t wordStart = prefix.rfind('_', prefix.find_last_not_of('_')) + 1;
    const std::string word = oneLine(prefix.substr(wordStart), longestEndName);
    const std::string owner =
        wordStart == 0 ? "" : oneLine(prefix.substr(0, prefix.find('_')), longestEndName) + ' ';
    return (owner + word).append(counter.first).append(" … ").append(word).append(counter.last);
}

/// What a slice holds, with the slices inside it opened.
std::vector<const Node*> membersOf(const Graph& graph, NodeId slice) {
    std::vector<const Node*> members;
    for (NodeId id = slice; id.value < graph.nodes[slice].end;) {
        const Node& node = graph.nodes[id];
        if (node.kind != Node::Kind::Slice) {
            members.push_back(&node);
        }
        id = NodeId(node.kind == Node::Kind::Slice ? id.value + 1 : node.end);
    }
    return members;
}

/// A name such as p5 or Arg_5.6 says nothing of what it stands for.
bool isOnlyANumber(std::string_view name) {
    name = withoutSigil(name.substr(0, name.find('.')));
    const std::string_view word = name.substr(0, name.find_last_not_of("0123456789_") + 1);
    return word.size() <= 3 || word == "param" || word == "parameter";
}

/// The names of the parameters that the members read, each once, in the order of first reading.
std::vector<std::string> parametersReadBy(const Program& program,
                                          std::span<const Node* const> members) {
    std::set<OperationId> seen;
    std::vector<std::string> names;
    for (const Node* member : members) {
        for (const OperationId operand : program.operands(member->operation)) {
            if (program.operations[operand].kind == OperationKind::Parameter &&
                seen.insert(operand).second && !isOnlyANumber(program.name(operand))) {
                // A path such as `params['Block_3'].bias` is taken apart at its underscores too.
                std::string& name = names.emplace_back(program.name(operand));
                if (name.find('[') != std::string::npos) {
                    std::erase_if(
                        name, [](char character) { return character == ']' || character == '\''; });
                    std::ranges::replace_if(
                        name, [](char character) { return character == '[' || character == '.'; },
                        '_');
                }
            }
        }
    }
    return names;
}

/// A slice is named after its ends. The names that a person chose say the most, so it goes by its
/// larger scopes if it has any, or else by the layers whose weights it reads, or else by the
/// operations that do most.
std::string sliceName(const Graph& graph, const Program& program, NodeId slice) {
    std::vector<const Node*> members = membersOf(graph, slice);
    std::uint32_t largestScope = 0;
    for (const Node* member : members) {
        largestScope = std::max(largestScope, member->title.empty() ? 0 : member->weight);
    }
    if (largestScope == 0 && !program.hasControlFlow()) {
        const std::vector<std::string> names = parametersReadBy(program, members);
        if (names.size() > 1) {
            const std::string layers = rangeOfLayers(names);
            return layers.empty() ? rangeOfNames(names.front(), names.back()) : layers;
        }
    }
    const auto meaning = [&](const Node* node) {
        const Operation& operation = program.operations[node->operation];
        if (!node->title.empty() && 2 * node->weight >= largestScope) {
            return 10;
        }
        return !operation.hasResult ? -2
               : program.operands(node->operation).empty()
                   ? -1
                   : importance(program.category(node->operation));
    };
    if (members.empty()) {
        return {};
    }
    const int most = meaning(*std::ranges::max_element(members, {}, meaning));
    std::erase_if(members, [&](const Node* member) { return meaning(member) != most; });
    const std::string first = ownName(program, *members.front());
    return members.size() == 1 ? "around " + first
                               : rangeOfNames(first, ownName(program, *members.back()));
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
        return nodes[node].title.empty() ? sliceName(*this, program, node) : nodes[node].title;
    default:
        return ownName(program, nodes[node]);
    }
}

std::vector<Work> Graph::mainWork(const Program& program, NodeId region) const {
    // A format may give one opcode to all that its analyses treat alike, or one mnemonic to all
    // that wrap another operation.
    std::map<std::pair<std::uint16_t, std::string>, Work> byMnemonic;
    for (const NodeId id : IndexRange<NodeId>{region.value + 1, nodes[region].end}) {
        const OperationId operation = nodes[id].operation;
        const OperationKind kind = program.operations[operation].kind;

        if (nodes[id].kind == Node::Kind::Operation && kind != OperationKind::Parameter &&
            kind != OperationKind::Constant && kind != OperationKind::Terminator &&
            (!isRegion(id) || doesMoreThanItsCallee(*this, program, id))) {
            Work& work =
                byMnemonic[{program.operations[operation].opcode, program.mnemonic(operation)}];
            ++work.count;
            work.example = operation;
        }
    }
    std::vector<Work> ranked;
    std::ranges::copy(std::views::values(byMnemonic), std::back_inserter(ranked));
    const auto rank = [&](const Work& work) {
        return std::tuple(importance(program.category(work.example)), work.count, work.example);
    };
    std::ranges::sort(ranked, std::greater(), rank);
    ranked.resize(std::min(ranked.size(), kindsListed));
    // What only moves data about is named only where nothing else is done.
    while (ranked.size() > 1 &&
           std::get<0>(rank(ranked.back())) <
               std::min(std::get<0>(rank(ranked.front())), importance(Category::Other))) {
        ranked.pop_back();
    }
    for (Work& work : ranked) {
        work.mnemonic = oneLine(shownMnemonic(program, work.example));
    }
    return ranked;
}

} // namespace fixscope
