#include "views/panels/why_section.h"

#include "core/debug/narrator.h"
#include "core/run/results.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "views/panels/why_tree.h"
#include "views/widgets/result_row.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QToolButton>
#include <QUrl>
#include <QVBoxLayout>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t membersOffered = 80;

/// The finding about the selection, if its cause is a cell of the run that is shown.
const Finding* explainedFinding(const Document& document) {
    const RunFinding* selected = document.showsResult() ? document.selectedFinding() : nullptr;
    const bool isOfThisRun = selected != nullptr && selected->finding.cause &&
                             !document.explainedRun().isRecorded &&
                             selected->run->options == document.run()->options;
    return isOfThisRun ? &selected->finding : nullptr;
}

} // namespace

WhySection::WhySection(Document& document)
    : Section("Why"), m_document(document),
      m_switch(makeButton({}, "action",
                          [this] {
                              m_wantsTree = m_tree->isHidden();
                              refresh();
                          })),
      m_members(makeRichParagraph("Members")), m_member(new QLineEdit),
      m_story(new RowList(document, "Reasons")), m_tree(new WhyTree(document)) {
    m_switch->setAccessibleName("Instructions or lines");
    m_member->setAccessibleName("Member");
    m_member->setPlaceholderText("Why, or why not? Click a member, or type a name");
    m_story->fitContent();
    m_tree->fitContent();
    addControl(m_switch);
    add(m_members);
    add(m_member);
    add(m_story, false);
    add(m_tree, false);
    connect(m_members, &QLabel::linkActivated, this,
            [this](const QString& link) { askAbout(QUrl::fromPercentEncoding(link.toUtf8())); });
    connect(m_member, &QLineEdit::returnPressed, this,
            [this] { askAbout(m_member->text().trimmed()); });
    connect(m_story, &RowList::picked, this,
            [this](int position, const RowHit& hit) { goToCause(position, hit.isNote); });
    connect(m_story, &RowList::opened, this, [this](int position) { goToCause(position, true); });
}

bool WhySection::refresh() {
    if (m_isJumping || m_tree->isJumping()) {
        return true;
    }
    const History& history = m_document.history();
    const OperationId selection = m_document.selection();
    const Finding* finding = explainedFinding(m_document);
    m_cell = finding != nullptr ? finding->cause : m_document.subject();
    if (!m_cell && selection) {
        m_cell = cellToExplain(history, selection, m_document.cursor());
    }
    m_member->clear();
    if (!m_cell) {
        m_tree->explain({});
        m_story->rows().reset({});
        return false;
    }
    // Someone who steps through instructions wants them all. Anyone else wants the short answer.
    const bool hasSource =
        !m_document.sourceLine(history.trace().cells[m_cell].anchor.operation).empty();
    const bool showsTree = m_wantsTree.value_or(!m_document.showsResult() && !hasSource);
    m_switch->setText(!showsTree ? "Show instructions" : hasSource ? "Show lines" : "Show less");
    m_tree->setVisible(showsTree);
    m_story->setVisible(!showsTree);
    m_tree->explain(showsTree ? m_cell : CellId());
    std::vector<Cause> causes;
    if (!showsTree) {
        causes =
            tellWhy(m_document.explainedRun(), {m_cell, history.horizonAt(m_document.cursor())});
    }
    if (finding != nullptr && !showsTree) {
        // The finding says what is wrong with its own line better than the fact does.
        const Program& program = m_document.program();
        const bool isSameLine = !causes.front().position && program.source(finding->operation) &&
                                program.source(causes.front().operation).line ==
                                    program.source(finding->operation).line &&
                                history.trace().cells[m_cell].anchor.kind == Anchor::Kind::Block;
        if (isSameLine) {
            causes.front().text = finding->message;
        } else {
            causes.insert(causes.begin(), {finding->operation, finding->message});
        }
    }
    showCauses(std::move(causes));
    showMembers();
    setHeading(finding != nullptr ? "WHY IS THIS REPORTED?" : question());
    return true;
}

QString WhySection::question() const {
    const History& history = m_document.history();
    if (std::ranges::any_of(m_causes,
                            [](const Cause& cause) { return cause.position.has_value(); }) &&
        m_document.summary() && !m_document.summary()->charts.empty()) {
        return "WHY IS IT " + toQt(m_document.summary()->charts.front().state).toUpper() + '?';
    }
    const Narrator narrator(history, m_tree->isHidden() && holdsSource(history.program())
                                         ? Narrator::Terms::Source
                                         : Narrator::Terms::Instructions);
    const Domain& domain = *history.trace().cells[m_cell].domain;
    const Value value = history.valueAt(m_cell, m_document.cursor());
    const QString shown = toQt(narrator.value(m_cell, value));
    const bool isOrder = domain.report() == Domain::Report::MnemonicWithValue;
    Anchor subject = history.trace().cells[m_cell].anchor;
    subject.context = 0;
    return "WHY IS " + typeset(oneLine(narrator.name(subject), 60)) + ' ' +
           (!domain.hasDetail(value) ? shown.toUpper()
            : isOrder                ? "AFTER " + shown
                                     : shown) +
           '?';
}

void WhySection::showCauses(std::vector<Cause> causes) {
    m_causes = std::move(causes);
    const Program& program = m_document.program();
    std::vector<ListRow> rows;
    qsizetype gutter = 0;
    OperationId above;
    for (const Cause& cause : m_causes) {
        ListRow item;
        item.row.operation = cause.operation;
        item.row.isDim = !cause.operation;
        item.paragraph = typeset(asSentence(cause.text));
        if (const std::string_view code =
                cause.operation ? m_document.sourceLine(cause.operation) : "";
            !code.empty() && (!above || m_document.sourceLine(above).data() != code.data())) {
            item.row.tokens = sourceTokens(code);
            item.number = QString::number(program.source(cause.operation).line);
        }
        above = cause.operation;
        item.row.note = cause.position    ? "at " + grouped(*cause.position)
                        : cause.step == 0 ? ""
                                          : "step " + grouped(cause.step);
        item.row.noteIsLink = true;
        gutter = std::max(gutter, item.number.size());
        rows.push_back(std::move(item));
    }
    m_story->setGutter(static_cast<int>(gutter));
    m_story->rows().reset(std::move(rows));
}

void WhySection::showMembers() {
    const Run& run = m_document.explainedRun();
    const std::vector<std::string> members =
        membersOf(run, m_cell, m_document.cursor(), membersOffered + 1);
    QStringList links;
    for (const std::string& member : members | std::views::take(membersOffered)) {
        links << "<a style='text-decoration:none' href='" +
                     QUrl::toPercentEncoding(toQt(member.substr(0, member.find('=')))) + "'>" +
                     toQt(member).toHtmlEscaped() + "</a>";
    }
    m_members->setFont(m_document.theme().code);
    m_members->setText(links.join(", ") + (members.size() > membersOffered ? ", …" : ""));
    m_members->setVisible(!members.empty());
    m_member->setVisible(run.trace.cells[m_cell].domain->report() == Domain::Report::PartWithValue);
}

void WhySection::askAbout(const QString& member) {
    if (member.isEmpty()) {
        refresh();
        return;
    }
    m_member->setText(member);
    m_tree->hide();
    m_story->show();
    try {
        auto [isMember, causes] = tellMember(m_document.explainedRun(), m_cell,
                                             member.toStdString(), m_document.cursor());
        showCauses(std::move(causes));
        setHeading("WHY IS " + member + (isMember ? " IN " : " NOT IN ") +
                   toQt(oneLine(Narrator(m_document.history()).name(m_cell), 40)) + '?');
    } catch (const InputError& error) {
        showCauses({{{}, error.what()}});
    }
}

void WhySection::goToCause(int position, bool goesToStep) {
    const Cause cause = m_causes[static_cast<std::size_t>(position)];
    if (!cause.operation) {
        return;
    }
    const bool changesFace = goesToStep && !cause.position && cause.step != 0;
    const QScopedValueRollback jumping(m_isJumping, true);
    if (cause.position) {
        m_document.setChartPosition(cause.position);
    }
    m_document.goTo(cause.operation, cause.cell,
                    changesFace ? std::optional(cause.step) : std::nullopt);
}

WhyPanel::WhyPanel(Document& document)
    : Panel(document, "Why"), m_section(new WhySection(document)),
      m_hint(makeParagraph({}, "muted")) {
    m_hint->setContentsMargins(11, 4, 11, 0);
    auto* sheet = new QWidget;
    auto* parts = new QVBoxLayout(sheet);
    parts->setContentsMargins({});
    parts->addWidget(m_section);
    parts->addWidget(m_hint);
    parts->addStretch();
    column().addWidget(makeScroller(sheet));
    refreshOn({&Document::cursorChanged, &Document::selectionChanged});
}

void WhyPanel::refresh() {
    const bool hasFact = m_section->refresh();
    m_section->setVisible(hasFact);
    m_hint->setVisible(!hasFact);
    m_hint->setText(document().selection()
                        ? "This analysis has no fact about the selected line."
                        : "Select a value or a block to see why its fact holds.");
}

} // namespace fixscope
