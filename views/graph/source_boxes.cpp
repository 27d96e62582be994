#include "views/graph/source_boxes.h"

#include "core/ir/storage.h"
#include "core/support/text.h"
#include "views/widgets/row.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace fixscope {
namespace {

constexpr std::size_t sourceLinesShown = 4;
constexpr std::size_t longestSourceLine = 54;
constexpr std::size_t longestSample = 40;
constexpr std::size_t calleesNamed = 2;

std::string lineRange(std::uint32_t first, std::uint32_t last) {
    return first == last ? fmt::format("line {}", first)
                         : fmt::format("lines {}–{}", std::min(first, last), std::max(first, last));
}

/// The line without a comment at its end or a brace at either end, which the box makes needless.
std::string_view codeOf(std::string_view text) {
    text = text.substr(0, text.find('"') == std::string_view::npos ? text.find("//") : text.size());
    text.remove_prefix(std::min(text.find_first_not_of("} \t"), text.size()));
    return text.substr(0, text.find_last_not_of("{ \t") + 1);
}

std::vector<Token> tokensOfLine(const Scene& scene, SourcePosition position, std::size_t limit) {
    const std::string_view text = scene.sourceLine(position);
    std::vector<Token> tokens = sourceTokens(oneLine(codeOf(text).empty() ? text : codeOf(text)));
    cutBetweenTokens(tokens, limit);
    return tokens;
}

/// A line is about its callout if it has one, or else about the condition that it branches on, or
/// else about the last value that it computes.
void chooseSubject(Line& line, const Scene& scene) {
    const History& history = scene.run->history;
    const Program& program = history.program();
    line.operation = line.operations.back();
    for (const OperationId operation : line.operations) {
        const bool branches = program.operations[operation].kind == OperationKind::Terminator;
        const OperationId value =
            branches ? program.condition(program.operations[operation].block) : operation;
        if (const auto cells = value ? shownCells(history, value) : std::vector<CellId>();
            !cells.empty()) {
            line.operation = value;
            line.cell = cells.front();
        }
    }
    if (const Callout* callout = scene.calloutOn(line)) {
        line.operation = callout->operation;
    }
}

/// The return at the closing brace of a function is often given the line of the statement before
/// it.
bool isImpliedReturn(const Scene& scene, OperationId operation) {
    const Program& program = *scene.run->program;
    const auto* storage = program.as<Storage>();
    if (storage == nullptr || storage->role(operation) != Storage::Role::Return ||
        !program.operands(operation).empty()) {
        return false;
    }
    const SourcePosition position = program.source(operation);
    const OperationId label = program.label(program.operations[operation].block);
    const OperationId before(label.value - (label.value > 0 ? 1 : 0));
    return scene.sourceLine(position).find("return") == std::string_view::npos ||
           (storage->role(before) == Storage::Role::Return &&
            program.source(before).line == position.line);
}

/// The first statement in a node, with the regions around the first block opened.
SourcePosition firstPosition(const Scene& scene, NodeId node) {
    const Program& program = *scene.run->program;
    for (const NodeId inside : scene.graph->subtree(node)) {
        for (const BlockId block : scene.graph->blocksOf[inside]) {
            for (const OperationId operation : program.blocks[block].operations) {
                if (isStatement(program, operation)) {
                    return program.source(operation);
                }
            }
        }
    }
    return {};
}

/// The keyword on a line that starts a loop, or else a branch. It is empty if there is none.
std::string keywordOn(const Scene& scene, SourcePosition position, bool isLoop) {
    const std::string_view line = scene.sourceLine(position);
    for (const Token& token : sourceTokens(line)) {
        if (isLoop ? token.text == "for" || token.text == "while" || token.text == "do"
                   : token.text == "if" || token.text == "switch") {
            return token.text == "while" && line.starts_with('}') ? "do … while" : token.text;
        }
    }
    return {};
}

SourcePosition positionOfRegion(const Scene& scene, NodeId region) {
    const Program& program = *scene.run->program;
    const Node& node = scene.graph->nodes[region];
    if (node.kind != Node::Kind::Loop && node.kind != Node::Kind::Branch) {
        return firstPosition(scene, region);
    }
    // A loop without a test has its keyword only on the jump out of its header.
    const BlockId header = program.operations[node.operation].block;
    const SourcePosition own = program.source(program.terminator(header));
    const SourcePosition test = lineOfBlock(program, header);
    const bool isLoop = node.kind == Node::Kind::Loop;
    return keywordOn(scene, test, isLoop).empty() && !keywordOn(scene, own, isLoop).empty() ? own
           : test                                                                           ? test
                  : firstPosition(scene, region);
}

} // namespace

void fillSourceBlock(BoxContents& contents, const Scene& scene, NodeId node, Length length) {
    const History& history = scene.run->history;
    const Program& program = history.program();
    std::vector<Line> lines;
    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> numbers;
    std::vector<std::string> callees;
    const OperationId label = scene.graph->nodes[node].operation;
    const BlockId last = program.operations[label].block;
    // The `i = 0` of a for loop is left to the box that has the rest of its line.
    const auto successors = program.blocks[last].successors;
    const SourcePosition next = successors.size() == 1
                                    ? lineOfBlock(program, program.edges[successors.front()].to)
                                    : SourcePosition();
    for (const BlockId block : scene.graph->blocksOf[node]) {
        for (const OperationId operation : program.blocks[block].operations) {
            if (!isStatement(program, operation) || isImpliedReturn(scene, operation)) {
                continue;
            }
            const SourcePosition position = program.source(operation);
            if (position.line == next.line && !lines.empty() &&
                !numbers.contains({position.line, position.file})) {
                continue;
            }
            const auto [entry, isNew] =
                numbers.try_emplace({position.line, position.file}, lines.size());
            if (isNew) {
                lines.push_back({Line::Kind::Source});
            }
            lines[entry->second].operations.push_back(operation);
            for (const FunctionId callee : program.callees(operation)) {
                if (const std::string name = oneLine(program.functionName(callee));
                    callees.size() < calleesNamed && !program.functions[callee].blocks.empty() &&
                    std::ranges::count(callees, name) == 0) {
                    callees.push_back(name);
                }
            }
        }
    }
    // The branch that the edges leave from comes last, even if its line has been seen before.
    const OperationId terminator = program.terminator(last);
    std::ranges::stable_partition(lines, [&](const Line& line) {
        return std::ranges::count(line.operations, terminator) == 0;
    });
    std::string heading =
        numbers.empty() ? (successors.empty() ? "end" : program.name(label))
                        : lineRange(numbers.begin()->first.first, numbers.rbegin()->first.first);
    if (!callees.empty()) {
        heading += fmt::format(" · calls {}", fmt::join(callees, ", "));
    }
    contents.lines.push_back({Line::Kind::Heading, label, {}, {{TokenKind::Plain, heading}}});
    for (Line& line : lines) {
        chooseSubject(line, scene);
    }
    addAbridged(contents, scene, std::move(lines), sourceLinesShown, length);
    for (Line& line : contents.lines) {
        if (line.kind == Line::Kind::Source) {
            line.tokens = tokensOfLine(scene, program.source(line.operations.front()),
                                       length == Length::Whole ? SIZE_MAX : longestSourceLine);
        }
    }
}

std::string sourceTitle(const Scene& scene, NodeId region) {
    const Node& node = scene.graph->nodes[region];
    const SourcePosition position = positionOfRegion(scene, region);
    if (!position || node.kind == Node::Kind::Function) {
        return {};
    }
    if (node.kind == Node::Kind::Slice) {
        const SourcePosition last = firstPosition(scene, NodeId(node.end - 1));
        return lineRange(position.line, last ? last.line : position.line);
    }
    if (node.kind == Node::Kind::Arm) {
        return fmt::format("from line {}", position.line);
    }
    const bool isLoop = node.kind == Node::Kind::Loop;
    const std::string keyword = keywordOn(scene, position, isLoop);
    return fmt::format("{}, line {}",
                       !keyword.empty() ? keyword
                       : isLoop         ? "loop"
                                        : "branch",
                       position.line);
}

std::vector<Token> sourceSample(const Scene& scene, NodeId region) {
    return tokensOfLine(scene, positionOfRegion(scene, region),
                        scene.isWhole ? SIZE_MAX : longestSample);
}

} // namespace fixscope
