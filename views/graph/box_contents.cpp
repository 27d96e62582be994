#include "views/graph/box_contents.h"

#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/widgets/row.h"
#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::size_t instructionsShown = 10;
constexpr std::size_t partsShown = 4;
constexpr std::size_t narrowestBox = 12;
constexpr std::size_t longestText = 44;
constexpr std::size_t longestPartValue = 48;
/// An unabridged box is as wide as its first lines ask.
constexpr std::size_t linesMeasured = 200;

/// Keeps the start and the last of `lines`, with a More line between. The first `unimportant` of
/// them are the first to go.
void abridge(BoxContents& contents, std::vector<Line> lines, std::size_t limit, Length length,
             std::size_t unimportant = 0) {
    const std::size_t count = lines.size();
    if (length != Length::Whole && (count > limit + 2 || unimportant > 2)) {
        const std::size_t shown = std::min(limit, count - unimportant);
        if (length == Length::Abridged) {
            lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(unimportant));
            lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(shown - 1), lines.end() - 1);
            contents.hiddenLines = count - shown;
        }
        lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(shown - 1),
                     {Line::Kind::More, contents.lines.front().operation});
    }
    contents.lines.insert(contents.lines.end(), lines.begin(), lines.end());
}

std::vector<Line> partLines(const History& history, OperationId operation) {
    std::vector<Line> lines;
    for (const CellId cell : shownCells(history, operation)) {
        if (history.trace().cells[cell].anchor.part != 0) {
            lines.push_back({Line::Kind::Part, operation, cell});
        }
    }
    return lines;
}

void fillBlock(BoxContents& contents, const History& history, OperationId label, Length length) {
    const Program& program = history.program();
    std::vector<Line> parts = partLines(history, label);
    contents.lines.push_back({parts.empty() ? Line::Kind::Operation : Line::Kind::Bare, label});
    // What holds on the way out goes below the instructions, and the rest above them.
    const auto below = std::ranges::stable_partition(parts, [&](const Line& line) {
        return !history.trace().isBlockExit(history.trace().cells[line.cell].anchor);
    });
    contents.lines.insert(contents.lines.end(), parts.begin(), below.begin());
    std::vector<Line> instructions;
    for (const OperationId operation : program.blocks[program.operations[label].block].operations) {
        if (operation != label && isListed(history, operation) &&
            program.operations[operation].kind != OperationKind::Annotation) {
            instructions.push_back({Line::Kind::Operation, operation});
        }
    }
    std::size_t variables = 0;
    while (variables + 1 < instructions.size() &&
           program.operations[instructions[variables].operation].kind == OperationKind::Variable) {
        ++variables;
    }
    abridge(contents, std::move(instructions), instructionsShown, length, variables);
    contents.lines.insert(contents.lines.end(), below.begin(), below.end());
}

void fillOperation(BoxContents& contents, const History& history, OperationId operation,
                   Length length) {
    std::vector<Line> parts = partLines(history, operation);
    const bool listsParts = parts.size() > 1;
    const bool hasCaption = !history.program().caption(operation).empty();
    contents.lines.push_back({hasCaption ? Line::Kind::Bare : Line::Kind::Operation, operation});
    if (hasCaption) {
        contents.lines.push_back({Line::Kind::Caption, operation});
    }
    if (listsParts) {
        abridge(contents, std::move(parts), partsShown, length);
    }
}

std::size_t charactersIn(const std::vector<Token>& tokens) {
    std::size_t length = 0;
    for (const Token& token : tokens) {
        length += static_cast<std::size_t>(toQt(token.text).size());
    }
    return length;
}

/// The caption comes with a space before it. It is empty for the whole result, whose caption has a
/// line of its own.
std::string captionOfPart(const History& history, CellId cell) {
    const Anchor& anchor = history.trace().cells[cell].anchor;
    const Program& program = history.program();
    const std::string text = program.partCaption(anchor.operation, history.trace().partOf(anchor));
    return text.empty() || text == program.caption(anchor.operation) ? "" : ' ' + oneLine(text);
}

std::size_t widestPart(const History& history, CellId cell) {
    const Trace& trace = history.trace();
    const auto length = [&](Value value) {
        return Narrator(history).value(cell, value, longestPartValue).size();
    };
    std::size_t widest = length(trace.cells[cell].initial);
    for (const UpdateId id : history.updatesOf(cell)) {
        if (widest < longestPartValue && trace.updates[id].changed()) {
            widest = std::max(widest, length(trace.updates[id].after));
        }
    }
    return trace.partOf(trace.cells[cell].anchor).size() + captionOfPart(history, cell).size() +
           std::min(widest, longestPartValue) + 5;
}

} // namespace

BoxContents fillBox(const History& history, const Graph& graph, const Drawing::Box& box,
                    Length length) {
    const Node& node = graph.nodes[box.node];
    BoxContents contents;
    if (!box.parent) {
        return contents;
    }
    const bool isRegion = graph.isRegion(box.node);
    const std::string title = isRegion ? oneLine(graph.title(history.program(), box.node)) : "";
    if (node.kind == Node::Kind::Block) {
        fillBlock(contents, history, node.operation, length);
    } else if (node.kind == Node::Kind::Operation && box.isFrame) {
        contents.lines.push_back({Line::Kind::Operation, node.operation});
    } else if (node.kind == Node::Kind::Operation) {
        fillOperation(contents, history, node.operation, length);
    } else {
        contents.lines.push_back(
            {Line::Kind::Title, {}, {}, {box.isFrame ? TokenKind::Plain : TokenKind::Name, title}});
    }
    if (isRegion) {
        contents.title = toQt(title);
        contents.extent = counted(node.weight - (node.isLeafKind() ? 1 : 0),
                                  graph.showsBlocks ? "block" : "operation");
    }
    if (isRegion && !box.isFrame) {
        if (const auto work = oneLine(graph.commonestOperations(history.program(), box.node));
            !work.empty()) {
            contents.lines.push_back({Line::Kind::Title, {}, {}, {TokenKind::Opcode, work}});
        }
        contents.lines.push_back({Line::Kind::Share});
    }
    return contents;
}

std::size_t charactersAcross(const History& history, const BoxContents& contents) {
    const Program& program = history.program();
    const std::size_t marker = contents.title.isEmpty() ? 0 : 2;
    std::size_t widest = narrowestBox;
    for (const Line& line :
         std::span(contents.lines).first(std::min(contents.lines.size(), linesMeasured))) {
        std::size_t text = 0;
        std::size_t facts = 0;
        if (line.kind == Line::Kind::Title && line.text.kind != TokenKind::Opcode) {
            text = static_cast<std::size_t>(contents.title.size()) + marker;
        } else if (line.kind == Line::Kind::Share) {
            text = static_cast<std::size_t>(contents.extent.size()) + 14;
        } else if (line.kind == Line::Kind::More || line.kind == Line::Kind::Title) {
            text = 20;
        } else if (line.kind == Line::Kind::Part) {
            facts = widestPart(history, line.cell);
        } else {
            text = line.kind == Line::Kind::Caption
                       ? program.caption(line.operation).size()
                       : charactersIn(program.tokens(line.operation, Verbosity::Brief)) + marker;
            facts = line.kind == Line::Kind::Bare ? 0 : widestChips(history, line.operation);
            if (program.operations[line.operation].kind == OperationKind::Label) {
                facts = std::max(facts, std::string_view("not reached ").size());
            }
        }
        widest = std::max(widest, std::min(text, longestText) + facts);
    }
    return widest;
}

Row rowForLine(const History& history, const Line& line, Row row, Moment moment) {
    if (line.kind == Line::Kind::Bare) {
        row.chips.clear();
    } else if (line.kind == Line::Kind::Caption) {
        row = {{{TokenKind::Faint, oneLine(history.program().caption(line.operation))}}, row.chips};
    } else if (line.kind == Line::Kind::Part) {
        const Trace& trace = history.trace();
        const std::string& part = trace.partOf(trace.cells[line.cell].anchor);
        const Value value = history.valueAt(line.cell, moment);
        row = {{{TokenKind::Plain, part.substr(part.starts_with(' ') ? 1 : 0)}},
               {{toQt(Narrator(history).value(line.cell, value, longestPartValue)),
                 trace.state(line.cell, value).tone, line.cell}}};
        row.tokens.push_back({TokenKind::Faint, captionOfPart(history, line.cell)});
    }
    return row;
}

} // namespace fixscope
