// Other ways to move through a run: a round or a block at a time, or a task of the user's choice.

#include "core/debug/strides.h"
#include "views/panels/worklist_panel.h"
#include "views/teaching/feature.h"
#include "views/widgets/text.h"

#include <QMenu>

namespace fixscope {
namespace {

class Pacing : public QObject {
public:
    explicit Pacing(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()) {
        constexpr auto menu = Workbench::Menu::Run;
        bench.menu(menu).addSeparator();
        bench.addCommand(menu, "Next Round", QKeySequence("F6"), [this] { stepRound(true); });
        bench.addCommand(menu, "Previous Round", QKeySequence("Shift+F6"),
                         [this] { stepRound(false); });
        bench.addCommand(menu, "Next Block", QKeySequence("F7"), [this] { stepBlock(true); });
        bench.addCommand(menu, "Previous Block", QKeySequence("Shift+F7"),
                         [this] { stepBlock(false); });
        bench.menu(Workbench::Menu::Debug).addSeparator();
        m_runNext = bench.addCommand(Workbench::Menu::Debug, "Run Selected Task Next",
                                     QKeySequence("F8"), [this] { runNext(); });
        m_forget = bench.addCommand(Workbench::Menu::Debug, "Forget Chosen Tasks", {}, [this] {
            RunOptions options = m_document.run()->options;
            options.choices.clear();
            m_document.setOptions(options);
        });
        connect(&m_document, &Document::runChanged, this, [this] {
            m_roundEnds.clear();
            m_forget->setEnabled(!m_document.run()->options.choices.empty());
        });
        connect(&m_document, &Document::menuOpening, this, [this](QMenu& opening) {
            if (selectedTask()) {
                opening.addAction(m_runNext);
            }
        });
    }

private:
    void stepRound(bool isForward) {
        if (m_roundEnds.empty()) {
            m_roundEnds = findRoundEnds(m_document.trace());
        }
        const Moment cursor = m_document.cursor();
        const auto wanted =
            isForward ? std::ranges::upper_bound(m_roundEnds, cursor) - m_roundEnds.begin()
                      : std::ranges::lower_bound(m_roundEnds, cursor) - m_roundEnds.begin() - 1;
        const std::size_t rounds = m_roundEnds.size() - 1;
        const std::size_t round =
            wanted < 0 ? 0 : std::min(static_cast<std::size_t>(wanted), rounds);
        m_document.seek(m_roundEnds[round]);
        if (round > 0) {
            m_bench.showStatus("The end of round " + grouped(round) + " of " + grouped(rounds) +
                               '.');
        }
    }

    void stepBlock(bool isForward) {
        m_document.seek(nextBlockBoundary(m_document.program(), m_document.trace(),
                                          m_document.cursor(), isForward));
    }

    /// The row that is picked in the worklist, or else a waiting task about the selection.
    TaskId selectedTask() const {
        const Trace& trace = m_document.trace();
        const OperationId selection = m_document.selection();
        const auto& panel = m_bench.panels().worklist;
        std::vector<std::uint32_t> visits = m_document.waiting().at(m_document.cursor(), SIZE_MAX);
        if (const auto picked = panel.visitAt(panel.list().currentIndex().row());
            picked && std::ranges::count(visits, *picked) != 0) {
            visits.insert(visits.begin(), *picked);
        }
        for (const std::uint32_t visit : selection ? visits : std::vector<std::uint32_t>()) {
            const Anchor& anchor = trace.anchorOf(visit + 1);
            const BlockId block = m_document.program().operations[selection].block;
            if (anchor.operation == selection ||
                (anchor.kind == Anchor::Kind::Block && block &&
                 anchor.operation == m_document.program().label(block))) {
                return trace.visits[visit].task;
            }
        }
        return {};
    }

    /// The past stays as it was, and the future is solved again from the choice.
    void runNext() {
        const Moment step = m_document.cursor() + 1;
        const TaskId task = selectedTask();
        if (!task) {
            return m_bench.showStatus("Select a task on the worklist first.");
        }
        if (m_document.trace().phaseOf(step).kind == Phase::Kind::Sweep) {
            return m_bench.showStatus("The tasks of this phase must run in their order.");
        }
        RunOptions options = m_document.run()->options;
        std::erase_if(options.choices, [&](const Choice& choice) { return choice.step >= step; });
        options.choices.push_back({step, task});
        m_document.select({});
        m_document.load(m_document.run()->input->path, Document::Place::Kept,
                        [run = m_document.run(), options, step](const std::stop_token& stop) {
                            return Session{{solveAgain(*run, options, stop)}, step};
                        });
    }

    Workbench& m_bench;
    Document& m_document;
    QAction* m_runNext;
    QAction* m_forget;
    std::vector<Moment> m_roundEnds;
};

} // namespace

void addPacing(Workbench& bench) {
    new Pacing(bench);
}

} // namespace fixscope
