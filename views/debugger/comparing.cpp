#include "views/debugger/comparing.h"

#include "core/analyses/registry.h"
#include "core/open/open.h"
#include "core/run/contrast.h"
#include "core/storage/json_trace/trace_reader.h"
#include "core/support/system/file.h"
#include "views/debugger/changes_panel.h"
#include "views/panels/listing_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/shell/dialogs.h"
#include "views/widgets/text.h"

#include <QMenu>
#include <QSplitter>

namespace fixscope {
namespace {

using Runs = Both<std::shared_ptr<const Run>>;

/// Saving an edit has the file read again, which gives a new module but not a new version.
bool isAnotherVersion(const Run& before, const Run& after) {
    return before.program != after.program && (before.input->bytes != after.input->bytes ||
                                               before.program->compiled != after.program->compiled);
}

/// Null unless the runs are on two modules of one format.
std::shared_ptr<const VersionPair> versionsOf(const Runs& runs, const std::stop_token& stop) {
    if (!isAnotherVersion(*runs.left, *runs.right) || runs.left->trace.imported ||
        runs.right->trace.imported ||
        runs.left->program->format().id != runs.right->program->format().id) {
        return {};
    }
    const bool isEdit = runs.left->input->path == runs.right->input->path;
    return std::make_shared<VersionPair>(
        VersionPair{runs,
                    isEdit ? Both<std::string>{"before the edit", "after it"}
                           : contrast(*runs.left, *runs.right),
                    findChanges(runs, stop)});
}

} // namespace

Comparing::Comparing(Workbench& bench, Arranger& arranger)
    : QObject(&bench), m_bench(bench), m_document(bench.document()), m_arranger(arranger),
      m_firstGraph(bench.panels().graph),
      m_panel(new DifferencesPanel(
          m_document,
          [this](const Difference& difference, bool seeks) {
              goTo(difference.cells, seeks ? std::optional(difference.settled) : std::nullopt);
          })),
      m_changes(new ChangesPanel(m_document, [this](const Run& run, OperationId operation) {
          Document& shown = &run == m_document.run().get() ? m_document : m_pane->document();
          if (&run == shown.run().get()) {
              shown.goTo(operation);
          }
      })) {
    constexpr auto compare = Workbench::Menu::Compare;
    bench.addPanel(m_panel, Workbench::Side::LeftTab, false);
    bench.addPanel(m_changes, Workbench::Side::LeftTab, false);
    bench.watch(m_job, "Comparing");
    m_rules = bench.menu(compare).addMenu("With Other &Rules");
    m_orders = bench.menu(compare).addMenu("With Another &Order");
    m_analyses = bench.menu(compare).addMenu("With Another &Analysis");
    for (QMenu* menu : {m_rules, m_orders, m_analyses}) {
        menu->setEnabled(false);
    }
    m_withoutPins =
        bench.addCommand(compare, "Without the &Pins", {}, [this] { compareWithoutPins(); });
    m_withEarlier = bench.addCommand(compare, "With the Version before the Last &Edit", {}, [this] {
        compareWith({}, [run = m_earlier](const std::stop_token&) { return run; }, true);
    });
    bench.addCommand(compare, "With a &File…", {}, [this] { chooseFile(); });
    bench.menu(compare).addSeparator();
    m_whileComparing = {
        bench.addCommand(compare, "&Go to Where the Runs Part", QKeySequence("Ctrl+D"),
                         [this] { goToParting(); }),
        bench.addCommand(compare, "Show the Other Run in the Pa&nels", QKeySequence("Ctrl+Shift+D"),
                         [this] { m_pane->explain(opposite(m_pane->explained())); }),
        bench.addCommand(compare, "S&wap Sides", {}, [this] { swap(); }),
        bench.addCommand(compare, "&Stop Comparing", {}, [this] { stop(); })};
    connect(&m_document, &Document::sessionOpened, this, &Comparing::takeSession);
    m_document.addDecorator([this](Row& row) {
        if (m_pair && m_pair->differing.left.contains(row.operation)) {
            row.stripe = m_document.theme().accent.ink;
        }
    });
}

void Comparing::addChoice(QMenu& menu, std::string_view title, const RunOptions& options) {
    menu.setEnabled(true);
    menu.addAction(toQt(title), this, [this, options] { compareWithOptions(options); });
}

void Comparing::fillMenus() {
    const Run& run = *m_document.run();
    for (QMenu* menu : {m_rules, m_orders, m_analyses}) {
        menu->clear();
        menu->setEnabled(false);
    }
    bool isOurs = run.options.namesScript();
    for (const AnalysisInfo* info : analyses()) {
        if (!info->appliesTo(*run.program)) {
            continue;
        }
        const bool isSame = info->name == run.options.analysis;
        isOurs = isOurs || isSame;
        if (!isSame || run.trace.imported) {
            addChoice(*m_analyses, info->title,
                      isSame ? run.options
                             : RunOptions{std::string(info->name), "default", run.options.order,
                                          run.options.function, run.options.specializations});
        }
        for (RunOptions options = run.options; const RuleSet& rules : info->ruleSets) {
            if (options.rules = rules.name; isSame && options.rules != run.options.rules) {
                addChoice(*m_rules, rules.title, options);
            }
        }
    }
    for (RunOptions options = run.options; const OrderInfo& order : orders) {
        options.order = {order.kind,
                         order.kind == Order::Kind::Random ? run.options.order.seed + 1 : 0};
        if (isOurs && options.order != run.options.order) {
            addChoice(*m_orders, order.title, options);
        }
    }
    m_withoutPins->setEnabled(!run.options.pins.empty());
    m_withEarlier->setEnabled(m_earlier != nullptr);
}

void Comparing::compareWithoutPins() {
    RunOptions options = m_document.run()->options;
    options.pins.clear();
    compareWithOptions(options);
}

void Comparing::compareWithOptions(RunOptions options) {
    options.choices.clear();
    const auto run = m_document.run();
    compareWith(
        run->input->path,
        [run, options](const std::stop_token& stop) { return solveAgain(*run, options, stop); },
        true);
}

void Comparing::chooseFile() {
    const std::string path =
        askWhichFile(m_bench, "Compare with a Module, Trace or Session").toStdString();
    if (path.empty()) {
        return;
    }
    const auto open = [run = m_document.run(), path](const std::stop_token& stop) {
        Input input{readFile(path), path, {}};
        RunOptions options;
        if (!isRecording(input.bytes)) {
            input.options = run->input->options;
            // A script that a recording names is not one that the user chose to run.
            const bool isForeign = run->options.analysis == unnamedAnalysis ||
                                   (run->isRecorded && run->options.namesScript());
            options = isForeign ? options : run->options;
            options.pins.clear();
            options.choices.clear();
        }
        return openInput(std::move(input), options, stop).runs.front();
    };
    compareWith(path, open, true);
}

void Comparing::compareWith(const std::string& file, Maker make, bool goesToParting) {
    m_job.start(file,
                [this, first = m_document.run(), earlier = m_earlier, make = std::move(make),
                 goesToParting](const std::stop_token& stop) -> Job::Delivery {
                    auto second = make(stop);
                    if (stop.stop_requested()) {
                        return {};
                    }
                    const auto versions = versionsOf(
                        second == earlier ? Runs{second, first} : Runs{first, second}, stop);
                    return [this, goesToParting, versions,
                            pair = makeBulky<const RunPair>(first, std::move(second))] {
                        // Runs that differ from the start, as under a pin, have more to show where
                        // the user is.
                        const auto& parting = pair->comparison.parting();
                        const bool leadsWithChanges =
                            versions && m_document.face() == Document::Face::Result;
                        m_awaitsParting =
                            goesToParting && !leadsWithChanges && parting && parting->step > 0;
                        const bool isNew =
                            std::exchange(m_second, pair->runs.right) != pair->runs.right;
                        showPair(pair);
                        m_changes->showVersions(versions);
                        m_changes->parentWidget()->setVisible(versions != nullptr);
                        emit m_document.lookChanged();
                        if (isNew || goesToParting) {
                            Docks::raise(*m_panel);
                            if (leadsWithChanges) {
                                Docks::raise(*m_changes);
                            }
                            emit secondChanged();
                        }
                    };
                });
}

void Comparing::takeSession(const Session& session, Document::Place place) {
    const auto before = std::exchange(m_first, m_document.run());
    const bool wasComparing = m_second != nullptr;
    if (place == Document::Place::Fresh) {
        m_earlier = nullptr;
        m_second = nullptr;
    } else if (isAnotherVersion(*before, *m_first)) {
        m_earlier = before;
    }
    if (session.runs.size() > 1) {
        m_second = session.runs[1];
    }
    m_job.cancel();
    showPair({});
    fillMenus();
    if (m_second) {
        if (place == Document::Place::Fresh) {
            Docks::raise(*m_panel);
        }
        compareWith({}, [run = m_second](const std::stop_token&) { return run; }, false);
    } else if (wasComparing) {
        stop();
    }
}

void Comparing::showPair(const std::shared_ptr<const RunPair>& pair) {
    m_pair = pair;
    m_panel->showPair(pair);
    m_changes->showVersions({});
    for (QAction* action : m_whileComparing) {
        action->setEnabled(pair != nullptr);
    }
    if (pair && m_pane == nullptr) {
        m_pane = new SecondPane(m_firstGraph, m_arranger, m_bench.docks());
        m_bench.stage().addWidget(m_pane);
        m_bench.watch(m_pane->document().job(), "Comparing");
        m_bench.watch(m_pane->graph().model().job(), "Laying out");
        connect(&m_pane->document(), &Document::runChanged, this, [this] {
            if (std::exchange(m_awaitsParting, false)) {
                goToParting();
            }
        });
    }
    if (m_pane != nullptr) {
        m_pane->showPair(pair);
        m_bench.stage().setSizes(QList<int>(m_bench.stage().count(), m_bench.stage().width()));
    }
    std::vector<TimelinePanel::Mark> marks;
    if (pair && pair->comparison.parting()) {
        const Moment step = std::min(pair->comparison.parting()->step, m_document.trace().end());
        marks.push_back({step, step, m_document.theme().series[0], "Here the runs part"});
    }
    m_bench.panels().timeline.setMarks("parting", marks);
}

void Comparing::goToParting() {
    if (const auto& parting = m_pair->comparison.parting()) {
        goTo(parting->cells, parting->step);
    }
    m_bench.showStatus(toQt(m_pair->comparison.tellParting(m_pair->names)));
}

void Comparing::goTo(Both<CellId> cells, std::optional<Moment> step) {
    const auto operationOf = [&](Side side) {
        return cells[side] ? m_pair->runs[side]->trace.cells[cells[side]].anchor.operation
                           : OperationId();
    };
    m_document.goTo(operationOf(Side::Left), cells.left, step);
    Document& other = m_pane->document();
    if (other.run() != m_pair->runs.right) {
        return;
    }
    other.seek(step.value_or(other.cursor()));
    if (cells.right && !cells.left) {
        other.goTo(operationOf(Side::Right), cells.right);
    }
}

void Comparing::swap() {
    m_document.load(
        m_second->input->path, Document::Place::Kept,
        [session = Session{{m_second, m_first}}](const std::stop_token&) { return session; });
}

void Comparing::stop() {
    m_job.cancel();
    m_second = nullptr;
    showPair({});
    m_panel->parentWidget()->hide();
    m_changes->parentWidget()->hide();
    Docks::raise(m_bench.panels().listing);
    emit secondChanged();
    m_firstGraph.view().update();
}

} // namespace fixscope
