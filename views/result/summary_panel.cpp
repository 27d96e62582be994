#include "views/result/summary_panel.h"

#include "core/run/results.h"
#include "views/panels/why_section.h"
#include "views/result/selected_section.h"
#include "views/result/shares_section.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QStyle>
#include <QToolButton>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t suggestionsListed = 3;

} // namespace

SummaryPanel::SummaryPanel(Document& document)
    : Panel(document, "Summary"), m_sheet(new QWidget), m_summary(new Section("Summary")),
      m_card(new QFrame), m_headline(makeRichParagraph("Headline")), m_figures(new QVBoxLayout),
      m_shares(new SharesSection(document)), m_suggestions(new Section("Worth trying")),
      m_suggestionList(new RowList(document, "Suggestions")), m_why(new WhySection(document)),
      m_advice(new Section("What to do")), m_adviceText(makeRichParagraph("Advice")),
      m_buttons(new QHBoxLayout), m_selected(new SelectedSection(document)) {
    addSummary();
    addAdvice();
    auto* sections = new QVBoxLayout(m_sheet);
    sections->setContentsMargins({});
    sections->setSpacing(0);
    for (QWidget* section : std::initializer_list<QWidget*>{m_summary, m_shares, m_suggestions,
                                                            m_why, m_advice, m_selected}) {
        sections->addWidget(section);
    }
    sections->addStretch();
    column().addWidget(makeScroller(m_sheet));
    refreshOn({&Document::summaryChanged, &Document::lookChanged, &Document::selectionChanged});
    connect(&document, &Document::chartChanged, m_shares, &SharesSection::refresh);
}

Job& SummaryPanel::job() {
    return m_shares->job();
}

void SummaryPanel::addSummary() {
    (new QVBoxLayout(m_card))->addWidget(m_headline);
    m_summary->add(m_card);
    auto* figures = new QWidget;
    figures->setLayout(m_figures);
    m_figures->setContentsMargins(0, 3, 0, 0);
    m_figures->setSpacing(5);
    m_summary->add(figures);
    m_suggestionList->fitContent();
    m_suggestions->add(m_suggestionList, false);
    connect(m_suggestionList, &RowList::picked, this, [this](int position) {
        document().goTo(m_suggestionList->rows().at(position).row.operation);
    });
}

void SummaryPanel::addAdvice() {
    m_watch = makeButton("Watch the solver find this", "", [this] { watchTheSolver(); });
    auto* buttons = new QWidget;
    buttons->setLayout(m_buttons);
    m_buttons->setContentsMargins(0, 3, 0, 0);
    m_buttons->addWidget(m_watch);
    m_buttons->addStretch();
    m_advice->add(m_adviceText);
    m_advice->add(buttons);
}

void SummaryPanel::addFindingAction(QAction* action) {
    QToolButton* button = makeButton(action->iconText(), "", {});
    button->setDefaultAction(action);
    button->setVisible(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    m_buttons->insertWidget(m_buttons->count() - 1, button);
}

void SummaryPanel::refresh() {
    showHeadline();
    showFigures();
    m_shares->refresh();
    showSuggestions();
    showSelection();
}

void SummaryPanel::showHeadline() {
    const Summary* summary = document().summary().get();
    m_summary->setHeading("SUMMARY", summary == nullptr ? "" : toQt(summary->subject));
    m_headline->setText(summary == nullptr ? "Summing up…"
                                           : "<b>" + typesetRich(summary->headline) + "</b> " +
                                                 typesetRich(summary->detail));
    const char* role = summary != nullptr && summary->isAlarm ? "alarmCard" : "card";
    if (m_card->property("role") != role) {
        m_card->setProperty("role", role);
        m_card->style()->polish(m_card);
    }
}

void SummaryPanel::showFigures() {
    clearLayout(*m_figures);
    if (!document().summary()) {
        return;
    }
    const QString muted = document().theme().muted.name();
    for (const Figure& figure : document().summary()->figures) {
        QLabel* value = makeRichParagraph(toQt(figure.title));
        const QString amount = toQt(amountText(figure.value, figure.unit));
        const QString remark = figure.remark.empty()
                                   ? ""
                                   : " <span style='color:" + muted + "'>" +
                                         typesetRich(figure.remark).replace('_', "_&#8203;") +
                                         "</span>";
        value->setText("<b>" +
                       (figure.operation
                            ? "<a href='#' style='text-decoration:none'>" + amount + "</a>"
                            : amount) +
                       "</b>" + remark);
        value->setAlignment(Qt::AlignRight | Qt::AlignTop);
        connect(value, &QLabel::linkActivated, this,
                [this, operation = figure.operation] { document().goTo(operation); });
        QLabel* title = makeLabel(toQt(figure.title));
        title->setAlignment(Qt::AlignTop);
        auto* line = new QWidget;
        auto* parts = new QHBoxLayout(line);
        parts->setContentsMargins({});
        parts->addWidget(title);
        parts->addWidget(value, 1);
        m_figures->addWidget(line);
    }
}

/// The findings of a summary whose headline is about something else.
void SummaryPanel::showSuggestions() {
    const Summary* summary = document().summary().get();
    const bool areNews = summary != nullptr && !summary->findings.empty() &&
                         summary->findings.front().operation != summary->focus;
    m_suggestions->setVisible(areNews);
    if (!areNews) {
        return;
    }
    m_suggestions->setHeading("WORTH TRYING", counted(summary->findings.size(), "finding"));
    std::vector<ListRow> rows;
    for (const Finding& finding : summary->findings | std::views::take(suggestionsListed)) {
        rows.push_back({.row = {.operation = finding.operation},
                        .toolTip = typeset(finding.advice),
                        .paragraph = typeset(asSentence(finding.message))});
    }
    m_suggestionList->rows().reset(std::move(rows));
}

void SummaryPanel::showSelection() {
    const bool hasFact = m_why->refresh();
    m_why->setVisible(hasFact);
    const RunFinding* selected = document().selectedFinding();
    m_advice->setVisible(selected != nullptr);
    if (selected != nullptr) {
        // The message stands first in Why, unless the finding is of another analysis.
        const bool isTold = hasFact && m_why->cell() == selected->finding.cause &&
                            selected->run->options == document().run()->options;
        m_adviceText->setText(
            (isTold ? "" : typesetRich(asSentence(selected->finding.message)) + "<br>") +
            typesetRich(asSentence(selected->finding.advice)));
        m_watch->setVisible(static_cast<bool>(selected->finding.cause));
    }
    m_selected->refresh();
}

/// Goes to the step that found the selected finding's cause, in the run that it belongs to.
void SummaryPanel::watchTheSolver() {
    const RunFinding selected = *document().selectedFinding();
    const History& history = selected.run->history;
    const Moment step =
        explain(history, {selected.finding.cause, history.horizonAt(history.trace().end())}).step;
    if (selected.run == document().run()) {
        return document().goTo(selected.finding.operation, selected.finding.cause, step);
    }
    document().select(selected.finding.operation);
    document().load(
        selected.run->input->path, Document::Place::Kept,
        [run = selected.run, step](const std::stop_token&) { return Session{{run}, step}; });
}

} // namespace fixscope
