#include "core/debug/diagnosis.h"
#include "views/debugger/feature.h"
#include "views/panels/listing_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>
#include <set>

namespace fixscope {
namespace {

constexpr int loopMilliseconds = 450;

class DiagnosisPanel : public Panel {
public:
    explicit DiagnosisPanel(Document& document)
        : Panel(document, "Diagnosis"), m_remarks(new QVBoxLayout) {
        auto* sheet = new QWidget;
        sheet->setLayout(m_remarks);
        m_remarks->setContentsMargins(12, 0, 8, 8);
        m_remarks->setSpacing(0);
        QScrollArea* scroller = makeScroller(sheet);
        scroller->setAccessibleName("Diagnosis");
        column().addWidget(scroller);
    }

    void list(std::span<const Remark> remarks) {
        clearLayout(*m_remarks);
        for (const Remark& remark : remarks) {
            auto* line = new QWidget;
            auto* row = new QHBoxLayout(line);
            row->setContentsMargins(remark.isDetail ? 12 : 0, remark.isDetail ? 2 : 10, 0, 0);
            row->addWidget(makeParagraph(toQt(remark.text), remark.isDetail ? "muted" : ""), 1);
            if (remark.step) {
                QToolButton* go = makeButton("step " + grouped(*remark.step), "link",
                                             [this, remark] { goTo(remark); });
                go->setAccessibleName("Go to step " + grouped(*remark.step));
                go->setFont(document().theme().small);
                row->addWidget(go, 0, Qt::AlignTop);
            }
            m_remarks->addWidget(line);
        }
        m_remarks->addStretch();
    }

    void goTo(const Remark& remark) const {
        const Trace& trace = document().trace();
        document().goTo(remark.cell ? trace.cells[remark.cell].anchor.operation : OperationId(),
                        remark.cell, remark.step);
    }

private:
    QVBoxLayout* m_remarks;
};

class Diagnosing : public QObject {
public:
    explicit Diagnosing(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_panel(new DiagnosisPanel(m_document)) {
        using enum Workbench::Menu;
        bench.addPanel(m_panel, Workbench::Side::LeftTab, false);
        bench.menu(Debug).addSeparator();
        m_toFault = bench.addCommand(Debug, "First Update That Is Not Monotone", {},
                                     [this] { goToUpdate(m_diagnosis.firstNotMonotone); });
        m_play = bench.addCommand(Debug, "Play the Cycle", {},
                                  [this] { setLooping(!m_loop.isActive()); });
        bench.watch(m_job, "Checking the run");
        m_loop.setInterval(loopMilliseconds);
        connect(&m_loop, &QTimer::timeout, this, &Diagnosing::loopOn);
        connect(&m_document, &Document::cursorChanged, this, [this] {
            if (m_loop.isActive() && m_document.cursor() != m_played) {
                setLooping(false);
            }
        });
        connect(&m_document, &Document::sessionOpened, this, &Diagnosing::takeRun);
        connect(&m_document, &Document::lookChanged, this, &Diagnosing::markTimeline);
        m_document.addDecorator([this](Row& row) {
            if (m_restless.contains(row.operation)) {
                row.stripe = m_document.theme().alarm.ink;
            }
        });
    }

private:
    void takeRun() {
        m_loop.stop();
        adopt({}, {});
        m_job.start(m_document.run()->input->path,
                    [this, run = m_document.run()](const std::stop_token&) -> Job::Delivery {
                        const Diagnosis diagnosis = diagnose(run->history);
                        std::vector<Remark> remarks = describe(run->history, diagnosis);
                        if (remarks.empty()) {
                            remarks.push_back(
                                {"The run reaches a fixpoint, and every update is monotone."});
                        }
                        return [this, diagnosis, remarks] {
                            adopt(diagnosis, remarks);
                            announce();
                        };
                    });
    }

    void adopt(const Diagnosis& diagnosis, std::span<const Remark> remarks) {
        m_diagnosis = diagnosis;
        m_verdict = remarks.empty() ? QString() : toQt(remarks.front().text);
        m_panel->list(remarks);
        m_toFault->setEnabled(static_cast<bool>(diagnosis.firstNotMonotone));
        m_play->setEnabled(diagnosis.cycle.has_value());
        m_restless.clear();
        for (const Counted<CellId>& cell : diagnosis.cells) {
            m_restless.insert(m_document.trace().cells[cell.id].anchor.operation);
        }
        markTimeline();
    }

    bool isAmiss() const {
        return m_diagnosis.kind != Diagnosis::Kind::Fixpoint ||
               !m_diagnosis.missedWakeups.empty() ||
               (m_document.trace().imported && m_diagnosis.firstNotMonotone);
    }

    /// The panel takes the listing's place, but not that of one which the user is working in.
    void announce() {
        auto& listing = m_bench.panels().listing;
        if (isAmiss()) {
            const bool takesOver = !listing.visibleRegion().isEmpty();
            m_panel->parentWidget()->show();
            if (takesOver) {
                Docks::raise(*m_panel);
            }
            showVerdict();
            emit m_document.lookChanged();
        } else if (m_wasRaised) {
            if (!m_panel->visibleRegion().isEmpty()) {
                Docks::raise(listing);
            }
            m_panel->parentWidget()->hide();
        }
        m_wasRaised = isAmiss();
    }

    void showVerdict() {
        QString text = "This trace claims a fixpoint, but ";
        Workbench::Actions actions;
        if (m_diagnosis.cycle) {
            text = "No fixpoint: a cycle of " + counted(m_diagnosis.cycle->period, "step") + '.';
            actions.emplace_back(m_loop.isActive() ? "Stop" : "Play the cycle",
                                 [this] { setLooping(!m_loop.isActive()); });
        } else if (m_diagnosis.kind != Diagnosis::Kind::Fixpoint) {
            text = m_verdict;
        } else if (const auto& missed = m_diagnosis.missedWakeups; !missed.empty()) {
            text += "it failed to wake " + counted(missed.size(), "task") + '.';
            actions.emplace_back("Go to the first",
                                 [this] { goToUpdate(m_diagnosis.missedWakeups[0].change); });
        } else {
            text += "it is not monotone.";
        }
        if (!m_diagnosis.births.empty()) {
            actions.emplace_back("Go to the fault", [this] { goToUpdate(m_diagnosis.births[0]); });
        } else if (m_diagnosis.firstNotMonotone) {
            actions.emplace_back("Go to the fault", [this] { m_toFault->trigger(); });
        }
        m_bench.showBanner("diagnosis", text, false, actions);
    }

    void goToUpdate(UpdateId id) const {
        const Update& update = m_document.trace().updates[id];
        m_panel->goTo({{}, update.step, update.cell});
    }

    void markTimeline() {
        if (!m_document.hasRun()) {
            return;
        }
        const Theme& theme = m_document.theme();
        std::vector<TimelinePanel::Mark> band;
        std::vector<TimelinePanel::Mark> fault;
        if (const auto& cycle = m_diagnosis.cycle) {
            band.push_back({cycle->start, cycle->start + cycle->period, theme.alarm.ink,
                            "The first round of the cycle"});
        }
        if (m_diagnosis.firstNotMonotone) {
            const Moment step = m_document.trace().updates[m_diagnosis.firstNotMonotone].step;
            fault.push_back({step, step, theme.text, "The first update that is not monotone"});
        }
        m_bench.panels().timeline.setMarks("cycle", band);
        m_bench.panels().timeline.setMarks("fault", fault);
    }

    void setLooping(bool isLooping) {
        isLooping ? m_loop.start() : m_loop.stop();
        if (isLooping) {
            // The cycle may be inside a region that is folded.
            if (!m_restless.empty()) {
                const CellId cell = m_diagnosis.births.empty()
                                        ? m_diagnosis.cells.front().id
                                        : m_document.trace().updates[m_diagnosis.births[0]].cell;
                m_document.goTo(m_document.trace().cells[cell].anchor.operation, cell);
                m_document.select({});
            }
            loopOn();
        }
        showVerdict();
    }

    void loopOn() {
        const auto [start, period, isRegular] = *m_diagnosis.cycle;
        const Moment cursor = m_document.cursor();
        m_played = cursor > start && cursor < start + period ? cursor + 1 : start + 1;
        m_document.seek(m_played);
    }

    Workbench& m_bench;
    Document& m_document;
    DiagnosisPanel* m_panel;
    QAction* m_toFault = nullptr;
    QAction* m_play = nullptr;
    Diagnosis m_diagnosis;
    QString m_verdict;
    std::set<OperationId> m_restless;
    bool m_wasRaised = false;
    QTimer m_loop;
    Moment m_played = 0;
    Job m_job;
};

} // namespace

void addDiagnosing(Workbench& bench) {
    new Diagnosing(bench);
}

} // namespace fixscope
