#include "views/panels/step_panel.h"

#include "core/debug/narrator.h"
#include "views/panels/set_changes.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QVBoxLayout>

namespace fixscope {

/// The task and, below it, the old value and the new of the first cell that it changed.
class StepPanel::Change : public QWidget {
public:
    explicit Change(Document& document) : m_document(document) {
        setCursor(Qt::PointingHandCursor);
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override {
        m_document.goTo(m_document.currentOperation());
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        const Moment step = m_document.step();
        if (step == 0) {
            return;
        }
        const Theme& theme = m_document.theme();
        const Trace& trace = m_document.trace();
        const History& history = m_document.history();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        QRectF line(0, 0, width(), theme.rowHeight());
        // The graph's breadcrumbs name the calling context.
        Anchor task = trace.anchorOf(step);
        task.context = 0;
        paintRow(painter, theme, {tokensOf(history, task)}, line);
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
    : Panel(document, "This step"), m_change(new Change(document)), m_differences(makeParagraph()),
      m_sentence(makeParagraph()), m_queued(makeParagraph({}, "muted")) {
    m_differences->setAccessibleName("Added and removed");
    m_sentence->setAccessibleName("Explanation");
    m_queued->setAccessibleName("Queued");
    auto* card = new QVBoxLayout;
    card->setContentsMargins(11, 6, 11, 6);
    card->setSpacing(4);
    card->addWidget(m_change);
    card->addWidget(m_differences);
    card->addWidget(m_sentence);
    card->addWidget(m_queued, 1);
    column().setContentsMargins(11, 0, 11, 0);
    column().addWidget(makeCard(card));
    setMinimumHeight(124);
    refreshOn({&Document::cursorChanged, &Document::lookChanged});
}

void StepPanel::refresh() {
    const Moment step = document().step();
    const Trace& trace = document().trace();
    const Narrator narrator(document().history());
    m_change->setFixedHeight(2 * document().theme().rowHeight() + 2);
    m_change->setVisible(step > 0);
    m_change->update();
    m_differences->setFont(document().theme().code);
    m_differences->setText(describeDifferences(document().history(), step));
    m_differences->setVisible(!m_differences->text().isEmpty());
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
