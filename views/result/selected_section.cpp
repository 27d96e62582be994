#include "views/result/selected_section.h"

#include "core/ir/described.h"
#include "core/results/summary.h"
#include "core/solver/cell_name.h"
#include "core/support/text.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QGridLayout>
#include <QLabel>
#include <fmt/format.h>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t operationsListed = 12;
constexpr std::size_t longestProperty = 1200;
constexpr std::size_t factsListed = 6;

/// Shapes and attributes have few spaces, so a line may also break after their punctuation.
QString asCode(std::string_view text) {
    static const QRegularExpression punctuation("([,/_.=:{\\[])");
    return "<span style='font-family:JetBrains Mono,monospace'>" +
           toQt(oneLine(text, longestProperty))
               .replace(punctuation, QString("\\1") + QChar(0x200B))
               .toHtmlEscaped() +
           "</span>";
}

std::string frameText(const StackFrame& frame) {
    const std::string_view file = frame.position.file;
    return fmt::format("{}{}{}:{}", frame.function, frame.function.empty() ? "" : "  ",
                       file.substr(file.rfind('/') + 1), frame.position.line);
}

} // namespace

SelectedSection::SelectedSection(Document& document)
    : Section("Selected"), m_document(document), m_form(new QGridLayout) {
    auto* holder = new QWidget;
    holder->setLayout(m_form);
    m_form->setContentsMargins({});
    m_form->setColumnStretch(1, 1);
    m_form->setVerticalSpacing(5);
    m_form->setHorizontalSpacing(8);
    add(holder);
    connect(&document, &Document::sessionOpened, this, [this] { m_users.reset(); });
}

std::span<const OperationId> SelectedSection::usersOf(OperationId operation) {
    const Program& program = m_document.program();
    if (!m_users) {
        m_users.emplace(program.operations.size(), [&](auto add) {
            for (const OperationId user : program.operations.ids()) {
                const OperationKind kind = program.operations[user].kind;
                if (kind != OperationKind::Declaration && kind != OperationKind::Annotation) {
                    std::ranges::for_each(program.operands(user),
                                          [&](OperationId used) { add(used, user); });
                }
            }
        });
    }
    return (*m_users)[operation];
}

void SelectedSection::addRow(const QString& title, const QString& markup) {
    QLabel* value = makeRichParagraph(title);
    value->setText(markup);
    connect(value, &QLabel::linkActivated, this,
            [this](const QString& link) { m_document.goTo(OperationId(link.toUInt())); });
    QLabel* name = makeParagraph(title, "muted");
    name->setFixedWidth(m_document.theme().px(84));
    m_form->addWidget(name, m_rowCount, 0);
    m_form->addWidget(value, m_rowCount++, 1);
}

void SelectedSection::addOperations(const QString& title, std::span<const OperationId> operations) {
    const Program& program = m_document.program();
    QStringList links;
    for (const OperationId operation :
         operations.first(std::min(operations.size(), operationsListed))) {
        const bool isNamed = program.operations[operation].hasResult || !program.hasControlFlow();
        links << QString("<a style='text-decoration:none' href='%1'>%2</a>")
                     .arg(QString::number(operation.value),
                          asCode(isNamed ? program.name(operation) : program.mnemonic(operation)));
    }
    links.removeDuplicates();
    if (!links.isEmpty()) {
        addRow(title, links.join(", ") +
                          (operations.size() > operationsListed
                               ? " and " + grouped(operations.size() - operationsListed) + " more"
                               : ""));
    }
}

void SelectedSection::refresh() {
    // The label that was clicked may be among these, so they are deleted later.
    clearLayout(*m_form);
    m_rowCount = 0;
    const OperationId selection = m_document.selection();
    setVisible(static_cast<bool>(selection));
    if (!selection) {
        return;
    }
    const Program& program = m_document.program();
    const History& history = m_document.history();
    const bool isNamed = program.operations[selection].hasResult || !program.hasControlFlow();
    setHeading("SELECTED", isNamed ? toQt(oneLine(program.name(selection), 40)) : "");
    addRow("Instruction", asCode(program.text(selection, Verbosity::Brief)));
    const auto* described = program.as<Described>();
    for (const auto& [title, text] :
         described != nullptr ? described->properties(selection)
                              : std::vector<Property>{{"Type", program.caption(selection)}}) {
        if (!toQt(text).trimmed().isEmpty()) {
            addRow(toQt(title), asCode(text));
        }
    }
    QStringList facts;
    const std::vector<CellId> cells = shownCells(history, selection);
    for (const CellId cell : cells | std::views::take(factsListed)) {
        const CellRecord& record = history.trace().cells[cell];
        const Value value = history.valueAt(cell, m_document.cursor());
        const std::string text = std::string(plainPart(history.trace().partOf(record.anchor))) +
                                 ' ' +
                                 record.domain->text(value, ValueStyle::upTo(longestProperty));
        facts << "<span style='color:" +
                     m_document.theme().tone(record.domain->state(value).tone).ink.name() + "'>" +
                     asCode(text) + "</span>";
    }
    if (!facts.isEmpty()) {
        addRow(cells.size() == 1 ? "Fact" : "Facts",
               facts.join("<br>") +
                   (cells.size() > factsListed
                        ? "<br>and " + grouped(cells.size() - factsListed) + " more"
                        : ""));
    }
    for (const Measure& measure : m_document.summary() ? std::span(m_document.summary()->measures)
                                                       : std::span<const Measure>()) {
        if (measure.use != Measure::Use::Edges && measure.values[selection] != 0) {
            addRow(toQt(measure.title), toQt(amountText(measure.values[selection], measure.unit)));
        }
    }
    addOperations("Used by", usersOf(selection));
    if (const FunctionId function = program.functionOf(selection)) {
        const std::string_view scope = program.nameScope(selection);
        addRow("In", asCode(program.functionName(program.outermost(function)) +
                            (scope.empty() ? "" : ", " + std::string(scope))));
    }
    std::vector<StackFrame> stack =
        described != nullptr ? described->sourceStack(selection) : std::vector<StackFrame>();
    if (stack.empty() && program.source(selection)) {
        stack.push_back({{}, program.source(selection)});
    }
    QStringList frames;
    std::ranges::transform(stack, std::back_inserter(frames),
                           [](const StackFrame& frame) { return asCode(frameText(frame)); });
    if (!frames.isEmpty()) {
        addRow(frames.size() == 1 ? "Source" : "Stack", frames.join("<br>"));
    }
}

} // namespace fixscope
