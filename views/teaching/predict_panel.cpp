// Predict mode on any run: a question before each step that concludes something.

#include "core/teaching/prediction.h"
#include "views/teaching/feature.h"
#include "views/teaching/question_card.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QDockWidget>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <QVBoxLayout>

namespace fixscope {
namespace {

class PredictPanel : public Panel {
public:
    explicit PredictPanel(Workbench& bench)
        : Panel(bench.document(), "Predict"), m_card(new QuestionCard(bench)),
          m_score(makeParagraph({}, "muted")),
          m_next(makeButton("Next question", "primary", [this] { askNext(); })) {
        m_score->setAccessibleName("Score");
        column().setContentsMargins(11, 8, 11, 8);
        column().setSpacing(8);
        column().addWidget(m_score);
        column().addWidget(m_card);
        column().addWidget(m_next, 0, Qt::AlignLeft);
        column().addStretch(1);
        connect(m_card, &QuestionCard::revealed, this, [this](std::optional<bool> isRight) {
            m_guesses += isRight ? 1 : 0;
            m_right += isRight.value_or(false) ? 1 : 0;
            showScore();
            m_next->setFocus();
        });
        const auto moved = [this] {
            const Moment cursor = document().cursor();
            if (m_isOn && (m_card->step() == 0 ||
                           (cursor != m_card->step() && cursor + 1 != m_card->step()))) {
                m_card->clear();
                showScore();
            }
        };
        connect(&document(), &Document::cursorChanged, this, moved);
        connect(&document(), &Document::runChanged, this, moved);
    }

    void setOn(bool isOn) {
        m_isOn = isOn;
        m_guesses = m_right = 0;
        isOn ? askNext() : m_card->clear();
    }

private:
    /// Steps that only open an edge or queue work are passed over.
    std::pair<Moment, CellId> findQuestion(Moment after) const {
        const Trace& trace = document().trace();
        for (Moment step = after + 1; step <= trace.end(); ++step) {
            const CellId cell = cellToPredict(document().history(), step);
            if (cell && trace.isMain(cell)) {
                return {step, cell};
            }
        }
        return {};
    }

    void askNext() {
        m_isOn = true;
        auto question = findQuestion(document().cursor());
        const auto [step, cell] = question.second ? question : findQuestion(0);
        m_card->clear();
        if (cell) {
            document().goTo(document().trace().cells[cell].anchor.operation, cell, step - 1);
            m_card->ask(step, cell);
        }
        showScore();
    }

    void showScore() {
        const bool isOver = !m_card->isWaiting() && !findQuestion(document().cursor()).second;
        const QString score = m_guesses == 0
                                  ? "Work out each step before it runs."
                                  : grouped(m_right) + " of " + grouped(m_guesses) + " right.";
        m_score->setText(score + (isOver ? " No step is left to predict." : ""));
        m_next->setText(isOver ? "Start again" : "Next question");
        m_next->setVisible(!m_card->isWaiting());
    }

    QuestionCard* m_card;
    QLabel* m_score;
    QToolButton* m_next;
    bool m_isOn = false;
    std::size_t m_guesses = 0;
    std::size_t m_right = 0;
};

} // namespace

void addPredicting(Workbench& bench) {
    auto* panel = new PredictPanel(bench);
    QDockWidget& dock = bench.addPanel(panel, Workbench::Side::LeftTab, false);
    bench.menu(Workbench::Menu::Lessons).addSeparator();
    QAction* mode = bench.addCommand(Workbench::Menu::Lessons, "Predict Each Step", {}, [] {});
    mode->setCheckable(true);
    QObject::connect(mode, &QAction::toggled, panel, [&bench, &dock, panel](bool isOn) {
        isOn ? Docks::raise(*panel) : dock.hide();
        panel->setOn(isOn);
    });
    QObject::connect(&dock, &QDockWidget::visibilityChanged, panel, [&dock, mode] {
        if (dock.isHidden()) {
            mode->setChecked(false);
        }
    });
    QObject::connect(&bench.document(), &Document::runChanged, panel,
                     [&dock](Document::Place place) {
                         if (place == Document::Place::Fresh) {
                             dock.hide();
                         }
                     });
}

} // namespace fixscope
