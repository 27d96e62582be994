#include "views/panels/step_panel.h"

#include "core/debug/narrator.h"
#include "views/row_painter.h"
#include "views/text.h"
#include "views/widgets.h"

#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QVBoxLayout>

namespace fixscope {

/// The task and, below it, the old value and the new of the first cell that it changed.
class StepPanel::Summary : public QWidget {
public:
    explicit Summary(Document& document) : m_document(document) {
        setCursor(Qt::PointingHandCursor);
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override {
        m_document.goTo(m_document.currentOperation());
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        const Moment step = m_document.cursor();
        if (step == 0) {
            return;
        }
        const Theme& theme = m_document.theme();
        const Trace& trace = m_document.trace();
        const History& history = m_document.history();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        QRectF line(0, 0, width(), theme.rowHeight());
        paintRow(painter, theme, {tokensOf(history, trace.anchorOf(step))}, line);
        line.translate(0, theme.rowHeight() + 2);

        const Update* first = nullptr;
        std::size_t changes = 0;
        for (const UpdateId id : trace.updatesOf(step)) {
            if (trace.updates[id].changed() && changes++ == 0) {
                first = &trace.updates[id];
            }
        }
        if (first == nullptr) {
            paintLabel(painter, theme.small, theme.muted, line, "No fact changed");
            return;
        }
        const auto paintValue = [&](Value value) {
            Chip chip = chipOf(history, first->cell, value);
            fitChip(theme, chip, (width() - theme.px(32)) / 2.0);
            paintChip(painter, theme, chip, {line.left(), line.center().y()});
            line.setLeft(line.left() + chipWidth(theme, chip) + theme.px(9));
        };
        paintValue(first->before);
        paintLabel(painter, theme.prose, theme.muted, line, "→");
        line.setLeft(line.left() + theme.px(22));
        paintValue(first->after);
        if (changes > 1) {
            paintLabel(painter, theme.small, theme.muted, line,
                       "and " + grouped(changes - 1) + " more");
        }
    }

private:
    Document& m_document;
};

StepPanel::StepPanel(Document& document)
    : Panel(document, "This step"), m_card(new QVBoxLayout), m_summary(new Summary(document)),
      m_sentence(makeParagraph()), m_queued(makeParagraph({}, "muted")) {
    m_sentence->setAccessibleName("Explanation");
    m_queued->setAccessibleName("Queued");
    m_card->setContentsMargins(11, 6, 11, 8);
    m_card->addWidget(m_summary);
    m_card->addWidget(m_sentence);
    m_card->addWidget(m_queued, 1);
    auto* frame = new QFrame;
    frame->setProperty("role", "card");
    frame->setLayout(m_card);
    // A long sentence scrolls, so that the panels below never move while stepping.
    auto* scroller = new QScrollArea;
    scroller->setWidget(frame);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    column().setContentsMargins(11, 0, 11, 0);
    column().addWidget(scroller);
    setMinimumHeight(124);
    refreshOn({&Document::cursorChanged, &Document::lookChanged});
}

void StepPanel::refresh() {
    const Moment step = document().cursor();
    const Trace& trace = document().trace();
    const Narrator narrator(document().history());
    m_summary->setFixedHeight(2 * document().theme().rowHeight() + 2);
    m_summary->setVisible(step > 0);
    m_summary->update();
    if (step == 0) {
        m_sentence->setText("Nothing has run yet. Each fact has the value that it starts with.");
        m_queued->setText("Press F10 to take the first task from the worklist, or Space to play.");
    } else {
        m_sentence->setText(toQt(narrator.tell(step)));
        const bool isFixpoint = step == trace.end() && trace.converged;
        m_queued->setText(isFixpoint ? "Nothing waits, so this is the fixpoint."
                                     : toQt(narrator.tellQueued(step)));
    }
    const bool hasPhases = trace.phases.size() > 1 && step > 0;
    emit headingChanged("THIS STEP", hasPhases ? toQt(trace.phaseOf(step).name) : QString());
}

} // namespace fixscope
