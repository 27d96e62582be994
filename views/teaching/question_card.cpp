#include "views/teaching/question_card.h"

#include "core/debug/narrator.h"
#include "core/teaching/prediction.h"
#include "views/panels/lattice_panel.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr std::size_t longestAnswer = 2000;

/// What a guess may be, for a lattice whose values are not sets.
QString hintFor(const Domain& domain) {
    QStringList words;
    for (const State& state : domain.states()) {
        // A state that no landmark has, such as that of the constants, stands for many values.
        const bool isOneValue = std::ranges::any_of(
            domain.landmarks(), [&](Value value) { return &domain.state(value) == &state; });
        words << (isOneValue ? toQt(state.name) : "a " + toQt(state.name) + "’s value");
    }
    return words.join(", ");
}

} // namespace

QuestionCard::QuestionCard(Workbench& bench)
    : m_document(bench.document()), m_question(makeParagraph()), m_guess(new QLineEdit),
      m_buttons(new QWidget), m_verdict(makeParagraph()), m_explanation(makeParagraph({}, "muted")),
      m_cover(makeLabel("Hidden until you answer", "muted")) {
    setProperty("role", "card");
    m_question->setAccessibleName("Question");
    m_guess->setAccessibleName("Your prediction");
    m_verdict->setAccessibleName("Verdict");
    m_explanation->setAccessibleName("Reason");
    auto* buttons = new QHBoxLayout(m_buttons);
    buttons->setContentsMargins({});
    buttons->addWidget(makeButton("Check", "primary", [this] { reveal(true); }));
    buttons->addWidget(makeButton("Show me", "link", [this] { reveal(false); }));
    buttons->addStretch(1);
    auto* rows = new QVBoxLayout(this);
    for (QWidget* part :
         std::array<QWidget*, 5>{m_question, m_guess, m_buttons, m_verdict, m_explanation}) {
        rows->addWidget(part);
    }
    m_cover->setParent(&bench.panels().lattice);
    m_cover->setAlignment(Qt::AlignCenter);
    m_cover->setAutoFillBackground(true);
    m_cover->parentWidget()->installEventFilter(this);
    clear();

    connect(m_guess, &QLineEdit::returnPressed, this, [this] { reveal(true); });
    connect(&m_document, &Document::runChanged, this, &QuestionCard::clear);
    connect(&m_document, &Document::cursorChanged, this, [this] {
        if (m_isWaiting && m_document.cursor() == m_step) {
            reveal(false);
        }
    });
}

bool QuestionCard::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        m_cover->resize(m_cover->parentWidget()->size());
    }
    return false;
}

void QuestionCard::clear() {
    m_step = 0;
    setWaiting(false);
    hide();
}

void QuestionCard::setWaiting(bool isWaiting) {
    m_isWaiting = isWaiting;
    m_cover->setVisible(isWaiting);
    m_guess->setReadOnly(!isWaiting);
    m_guess->setVisible(true);
    m_buttons->setVisible(isWaiting);
    m_verdict->setVisible(!isWaiting);
    m_explanation->setVisible(!isWaiting);
}

void QuestionCard::ask(Moment step, CellId cell) {
    const History& history = m_document.history();
    const Narrator narrator(history);
    const Domain& domain = *history.trace().cells[cell].domain;
    const QString old = toQt(narrator.value(cell, history.valueAt(cell, step - 1), longestAnswer));
    const bool isSet = domain.report() == Domain::Report::PartWithValue;
    m_step = step;
    m_cell = cell;
    m_question->setText("What is " + toQt(narrator.name(cell)) + " after the next step?" +
                        (isSet ? "" : " Now it is " + old + '.'));
    // A set is easier to amend than to type.
    m_guess->setFont(m_document.theme().code);
    m_guess->setText(!isSet ? "" : old.startsWith('{') ? old : "{}");
    m_guess->setCursorPosition(1);
    m_guess->setPlaceholderText(isSet ? "" : hintFor(domain));
    setWaiting(true);
    show();
    m_guess->setFocus();
}

void QuestionCard::reveal(bool hasGuess) {
    if (!m_isWaiting || (hasGuess && m_guess->text().trimmed().isEmpty() &&
                         !m_guess->placeholderText().isEmpty())) {
        return;
    }
    const History& history = m_document.history();
    const Narrator narrator(history);
    const Value value = history.valueAt(m_cell, m_step);
    const Verdict verdict = judge(*history.trace().cells[m_cell].domain, value,
                                  m_guess->text().trimmed().toStdString());
    QString text =
        toQt(narrator.name(m_cell) + " is " + narrator.value(m_cell, value, longestAnswer)) + '.';
    if (hasGuess) {
        text.prepend(verdict.isRight ? "Right: " : "Not quite: ");
        text += verdict.missing.empty() ? "" : " You left out " + joined(verdict.missing) + '.';
        text += verdict.extra.empty() ? "" : " It does not have " + joined(verdict.extra) + '.';
    }
    m_verdict->setFont(m_document.theme().heading);
    m_verdict->setText(text);
    m_explanation->setText(toQt(narrator.tell(m_step)));
    setWaiting(false);
    m_guess->setVisible(hasGuess);
    m_document.seek(m_step);
    emit revealed(hasGuess ? std::optional(verdict.isRight) : std::nullopt);
}

} // namespace fixscope
