// Decides which lines each box has.

#include "views/graph/box_contents.h"

#include "core/support/text.h"
#include "views/graph/line_rows.h"
#include "views/graph/source_boxes.h"
#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::size_t instructionsShown = 10;
constexpr std::size_t partsShown = 4;
constexpr std::size_t longestInstruction = 48;
/// An operation that is longer than this leaves its operands to the wires.
constexpr std::size_t longestWithOperands = 32;
constexpr std::size_t longestCaption = 40;
/// What a reduction calls is seldom more than its parameters and one operation.
constexpr std::uint32_t largestTrivialCallee = 6;

class BoxFiller {
public:
    BoxFiller(const Scene& scene, const Drawing::Box& box, Length length)
        : m_scene(scene), m_history(scene.run->history), m_program(*scene.run->program),
          m_graph(*scene.graph), m_box(box), m_node(m_graph.nodes[box.node]), m_length(length) {}

    BoxContents fill() && {
        if (m_graph.isRegion(m_box.node)) {
            m_contents.title = toQt(oneLine(title()));
            m_contents.extent = counted(m_node.weight - (m_node.isLeafKind() ? 1 : 0),
                                        m_graph.showsBlocks ? "block" : "operation");
        }
        if (m_node.kind == Node::Kind::Block && m_graph.showsSource) {
            fillSourceBlock(m_contents, m_scene, m_box.node, m_length);
        } else if (m_node.kind == Node::Kind::Block) {
            fillBlock();
        } else if (m_node.kind == Node::Kind::Operation) {
            fillOperation();
        } else {
            fillRegion();
        }
        return std::move(m_contents);
    }

private:
    std::string title() const {
        const std::string own = m_node.kind == Node::Kind::Operation
                                    ? m_program.regionTitle(m_node.operation)
                                : m_graph.showsSource ? sourceTitle(m_scene, m_box.node)
                                                      : "";
        return own.empty() ? m_graph.title(m_program, m_box.node) : own;
    }

    std::size_t limited(std::size_t limit) const {
        return m_length == Length::Whole ? SIZE_MAX : limit;
    }

    std::vector<Line> partLines(OperationId operation) const {
        std::vector<Line> lines;
        for (const CellId cell : shownCells(m_history, operation)) {
            const std::size_t count = m_history.trace().cells[cell].anchor.part == 0
                                          ? 0
                                          : measurePart(m_scene, cell).lines;
            for (std::size_t number = 0; number < count; ++number) {
                lines.push_back({Line::Kind::Part, operation, cell, {}, {}, number});
            }
        }
        return lines;
    }

    Line instructionLine(OperationId operation) const {
        Line line{Line::Kind::Operation, operation};
        std::vector<Token> tokens = m_program.tokens(operation, Verbosity::Brief);
        const auto isCut = [](const Token& token) {
            return token.text.find("…") != std::string::npos;
        };
        if (m_length == Length::Whole && std::ranges::any_of(tokens, isCut)) {
            line.tokens = m_program.tokens(operation, Verbosity::Full);
        } else if (charactersIn(tokens) > limited(longestInstruction)) {
            cutBetweenTokens(tokens, longestInstruction);
            line.tokens = std::move(tokens);
        }
        return line;
    }

    void fillBlock() {
        const OperationId label = m_node.operation;
        std::vector<Line> parts = partLines(label);
        std::vector<Line>& lines = m_contents.lines;
        lines.push_back({parts.empty() ? Line::Kind::Operation : Line::Kind::Bare, label});
        // What holds on the way out goes below the instructions, and the rest above them.
        const auto below = std::ranges::stable_partition(parts, [&](const Line& line) {
            return !m_history.trace().isBlockExit(m_history.trace().cells[line.cell].anchor);
        });
        lines.insert(lines.end(), parts.begin(), below.begin());
        std::vector<Line> instructions;
        std::size_t variables = 0;
        for (const OperationId operation :
             m_program.blocks[m_program.operations[label].block].operations) {
            const OperationKind kind = m_program.operations[operation].kind;
            if (operation != label && isListed(m_history, operation) &&
                kind != OperationKind::Annotation) {
                variables +=
                    kind == OperationKind::Variable && variables == instructions.size() ? 1U : 0U;
                instructions.push_back({Line::Kind::Operation, operation});
            }
        }
        addAbridged(m_contents, m_scene, std::move(instructions), instructionsShown, m_length,
                    variables);
        for (Line& line : lines) {
            if (line.kind == Line::Kind::Operation) {
                line = instructionLine(line.operation);
            }
        }
        lines.insert(lines.end(), below.begin(), below.end());
    }

    /// Keeps the name, the opcode and any short literal that is not an operand, such as `GE`.
    std::vector<Token> withoutOperands(OperationId operation) const {
        std::vector<Token> tokens = m_program.tokens(operation, Verbosity::Brief);
        const auto opcode = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
        if (opcode == tokens.end() || charactersIn(tokens) <= longestWithOperands) {
            return instructionLine(operation).tokens;
        }
        std::vector<Token> kept(tokens.begin(), opcode + 1);
        for (const Token& token : std::span(opcode + 1, tokens.end())) {
            if (token.kind == TokenKind::Literal && !token.target &&
                token.text.find("…") == std::string::npos &&
                charactersIn(kept) + token.text.size() < limited(longestInstruction)) {
                kept.push_back({TokenKind::Literal, ' ' + token.text});
            }
        }
        return kept;
    }

    /// Such as "dot ×3, exp".
    std::vector<Token> workTokens(std::span<const Work> works) const {
        std::vector<Token> tokens;
        for (const Work& work : works) {
            if (!tokens.empty() &&
                charactersIn(tokens) + work.mnemonic.size() > longestWithOperands - 6) {
                break;
            }
            tokens.push_back({TokenKind::Plain, tokens.empty() ? "" : ", "});
            tokens.push_back({TokenKind::Opcode, work.mnemonic});
            tokens.push_back(
                {TokenKind::Plain, work.count == 1 ? "" : " ×" + amountText(work.count)});
        }
        return tokens;
    }

    void fillOperation() {
        const OperationId operation = m_node.operation;
        const bool isFolded = m_graph.isRegion(m_box.node) && !m_box.isFrame;
        const bool hidesWork = isFolded && (m_node.weight > largestTrivialCallee ||
                                            m_program.category(operation) == Category::Other);
        const std::vector<Work> works =
            hidesWork ? m_graph.mainWork(m_program, m_box.node) : std::vector<Work>();
        m_contents.category = m_program.category(works.empty() ? operation : works.front().example);
        std::vector<Token> caption =
            workTokens(std::span(works).first(std::min<std::size_t>(works.size(), 2)));
        if (const std::string text = m_program.caption(operation); !text.empty()) {
            caption.push_back({TokenKind::Faint, (caption.empty() ? "" : "  ") +
                                                     oneLine(text, limited(longestCaption))});
        }
        const bool hasCaption = !caption.empty() && !m_box.isFrame;
        const std::string own = m_program.regionTitle(operation);
        m_contents.lines.push_back(
            {hasCaption ? Line::Kind::Bare : Line::Kind::Operation,
             operation,
             {},
             own.empty()
                 ? withoutOperands(operation)
                 : std::vector<Token>{{TokenKind::Name, oneLine(own)},
                                      {TokenKind::Faint, "  " + m_program.name(operation)}}});
        if (hasCaption) {
            m_contents.lines.push_back({Line::Kind::Caption, operation, {}, std::move(caption)});
        }
        if (!m_box.isFrame && !m_scene.options.hidesPlumbing) {
            if (std::vector<Line> parts = partLines(operation); parts.size() > 1) {
                addAbridged(m_contents, m_scene, std::move(parts), partsShown, m_length);
            }
        }
        if (hidesWork) {
            m_contents.lines.push_back({Line::Kind::Share});
        }
    }

    void fillRegion() {
        std::vector<Line>& lines = m_contents.lines;
        lines.push_back({Line::Kind::Heading,
                         {},
                         {},
                         {{m_box.isFrame ? TokenKind::Plain : TokenKind::Name,
                           m_contents.title.toStdString()}}});
        if (m_box.isFrame) {
            return;
        }
        lines.back().tokens.push_back({TokenKind::Plain, " · " + m_contents.extent.toStdString()});
        const std::vector<Work> works = m_graph.mainWork(m_program, m_box.node);
        std::vector<Token> text =
            m_graph.showsSource ? sourceSample(m_scene, m_box.node) : workTokens(works);
        m_contents.category =
            works.empty() ? Category::Other : m_program.category(works.front().example);
        if (m_contents.category == Category::Contraction) {
            const std::string caption = m_program.caption(works.front().example);
            const std::string shape = caption.substr(0, caption.find(' '));
            text.push_back({TokenKind::Faint,
                            shape.size() < longestWithOperands ? "  " + oneLine(shape) : ""});
        }
        if (!text.empty()) {
            lines.push_back({Line::Kind::Text, {}, {}, std::move(text)});
        }
        lines.push_back({Line::Kind::Share});
    }

    const Scene& m_scene;
    const History& m_history;
    const Program& m_program;
    const Graph& m_graph;
    const Drawing::Box& m_box;
    const Node& m_node;
    Length m_length;
    BoxContents m_contents;
};

} // namespace

std::size_t charactersIn(std::span<const Token> tokens) {
    std::size_t length = 0;
    for (const Token& token : tokens) {
        const bool isAscii =
            std::ranges::all_of(token.text, [](char byte) { return (byte & 0x80) == 0; });
        length += isAscii ? token.text.size() : columnsOf(toQt(token.text));
    }
    return length;
}

void cutBetweenTokens(std::vector<Token>& tokens, std::size_t limit) {
    if (charactersIn(tokens) <= limit) {
        return;
    }
    // An instruction keeps its result's name and its opcode, however long they are.
    const auto opcode = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
    std::size_t kept = opcode == tokens.end() || opcode - tokens.begin() > 4
                           ? 1
                           : static_cast<std::size_t>(opcode - tokens.begin()) + 1;
    while (kept < tokens.size() && charactersIn(std::span(tokens).first(kept + 1)) < limit) {
        ++kept;
    }
    if (kept < tokens.size()) {
        tokens.resize(kept);
        tokens.push_back({TokenKind::Faint, "…"});
    }
}

void addAbridged(BoxContents& contents, const Scene& scene, std::vector<Line> lines,
                 std::size_t limit, Length length, std::size_t skipped) {
    const bool isLong = length != Length::Whole && (lines.size() > limit + 2 || skipped > 2);
    const OperationId owner = contents.lines.front().operation;
    std::size_t marked = 0;
    for (std::size_t number = 0; number < lines.size(); ++number) {
        Line& line = lines[number];
        const bool isMarked =
            line.kind != Line::Kind::Part && scene.isMarked(line) && marked++ < limit;
        if (!isLong || length == Length::Unabridged || isMarked || number + 1 == lines.size() ||
            (number >= skipped && number + 1 < skipped + limit)) {
            contents.lines.push_back(std::move(line));
            continue;
        }
        if (contents.lines.back().kind != Line::Kind::More) {
            contents.lines.push_back({Line::Kind::More, owner});
        }
        Line& more = contents.lines.back();
        ++more.number;
        if (line.kind != Line::Kind::Part) {
            more.operations.push_back(line.operation);
        }
        more.operations.insert(more.operations.end(), line.operations.begin(),
                               line.operations.end());
    }
    if (isLong && length == Length::Unabridged) {
        const auto afterLimit =
            static_cast<std::ptrdiff_t>(lines.size() - std::min(lines.size(), limit) + 1);
        contents.lines.insert(contents.lines.end() - afterLimit, {Line::Kind::More, owner});
    }
}

BoxContents fillBox(const Scene& scene, const Drawing::Box& box, Length length) {
    return box.parent ? BoxFiller(scene, box, length).fill() : BoxContents();
}

} // namespace fixscope
