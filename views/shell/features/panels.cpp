#include "core/run/results.h"
#include "views/graph/graph_panel.h"
#include "views/panels/lattice_panel.h"
#include "views/panels/listing_panel.h"
#include "views/panels/outline_panel.h"
#include "views/panels/step_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/panels/why_section.h"
#include "views/panels/worklist_panel.h"
#include "views/result/summary_panel.h"
#include "views/result/tables_panel.h"
#include "views/shell/features/features.h"
#include "views/shell/start_page.h"

#include <QSplitter>
#include <QTimer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

using Face = Document::Face;

/// The checks of a large module wait for this long, so that its first picture has both cores.
constexpr int checkDelayMilliseconds = 600;
constexpr std::size_t manyRows = 100;
constexpr std::uint32_t quicklyChecked = 20'000;

template <typename Kind>
Kind& addOnTheRight(Workbench& bench, Face face, int height) {
    auto* panel = new Kind(bench.document());
    bench.addPanel(panel, Workbench::Side::Right, true, height);
    bench.docks().keepTo(face, *panel);
    bench.docks().addTwin(*panel, [](Document& other) { return new Kind(other); });
    return *panel;
}

GraphPanel& addGraph(Workbench& bench, Arranger& arranger) {
    Document& document = bench.document();
    auto* graph = new GraphPanel(document, arranger);
    bench.stage().addWidget(graph);
    bench.watch(graph->model().job(), "Laying out");
    QObject::connect(&bench, &Workbench::savingView, &graph->view(), &GraphView::save);
    QObject::connect(&document, &Document::menuOpening, graph, &GraphPanel::addFilterActions);
    QObject::connect(&document, &Document::runChanged, graph, [graph](Document::Place place) {
        if (place == Document::Place::Fresh) {
            graph->view().setFocus();
        }
    });
    return *graph;
}

void addChecking(Workbench& bench) {
    Document& document = bench.document();
    const auto check = [&document, job = &bench.addJob("Checking")] {
        job->start(document.run()->input->path,
                   [&document, run = document.run()](const std::stop_token& stop) {
                       return [&document, run,
                               findings = std::make_shared<const Findings>(findAll(run, stop))] {
                           if (run == document.run()) {
                               document.setFindings(findings);
                           }
                       };
                   });
    };
    auto* delay = new QTimer(&bench);
    delay->setSingleShot(true);
    QObject::connect(delay, &QTimer::timeout, &document, check);
    QObject::connect(&document, &Document::runChanged, delay, [=, &document] {
        delay->stop();
        if (!document.findings()) {
            document.program().operations.size() <= quicklyChecked
                ? check()
                : delay->start(checkDelayMilliseconds);
        }
    });
}

} // namespace

void addPanels(Workbench& bench, Arranger& arranger) {
    using enum Workbench::Side;
    Document& document = bench.document();
    auto* startPage = new StartPage(document);
    bench.centre().addWidget(startPage, 1);
    GraphPanel& graph = addGraph(bench, arranger);
    auto* listing = new ListingPanel(document);
    bench.watch(listing->job(), "Searching");
    bench.addPanel(listing, LeftTab);

    auto& summary = addOnTheRight<SummaryPanel>(bench, Face::Result, 600);
    bench.watch(summary.job(), "Summing up");
    auto* tables = new TablesPanel(document);
    bench.watch(tables->job(), "Sorting");
    bench.addPanel(tables, Bottom, true, 250);
    bench.docks().keepTo(Face::Result, *tables);
    const auto offerTables = [&bench, &document, tables] {
        const Summary* summary = document.summary().get();
        const auto hasRows = [](const SummaryTable& table) { return !table.rows.empty(); };
        bench.docks().setRelevant(*tables,
                                  summary == nullptr || !summary->charts.empty() ||
                                      std::ranges::any_of(summary->tables, hasRows) ||
                                      (document.findings() && !document.findings()->found.empty()));
    };
    QObject::connect(&document, &Document::runChanged, tables, offerTables);
    QObject::connect(
        &document, &Document::runChanged, tables,
        [&bench, &document, tables] {
            // Short tables give their room to the graph.
            const Summary* summary = document.summary().get();
            std::size_t mostRows = summary == nullptr || !summary->charts.empty() ? manyRows : 3;
            for (const SummaryTable& table :
                 summary == nullptr ? std::span<const SummaryTable>() : summary->tables) {
                mostRows = std::max(mostRows, std::min(table.rows.size(), manyRows));
            }
            bench.docks().fit(*tables,
                              document.theme().px(72 + 24 * static_cast<double>(mostRows)));
        },
        Qt::QueuedConnection);
    QObject::connect(&document, &Document::summaryChanged, tables, offerTables);
    QObject::connect(&document, &Document::findingsChanged, tables, offerTables);
    addChecking(bench);

    addOnTheRight<StepPanel>(bench, Face::Steps, 240);
    auto& worklist = addOnTheRight<WorklistPanel>(bench, Face::Steps, 96);
    auto& lattice = addOnTheRight<LatticePanel>(bench, Face::Steps, 119);
    addOnTheRight<WhyPanel>(bench, Face::Steps, 185);
    auto* timeline = new TimelinePanel(document);
    bench.addPanel(timeline, Bottom, true, 96);
    bench.docks().keepTo(Face::Steps, *timeline);
    bench.setPanels({*startPage, graph, *listing, summary, worklist, lattice, *timeline});
}

void addOutline(Workbench& bench) {
    auto* outline = new OutlinePanel(bench.document());
    bench.addPanel(outline, Workbench::Side::LeftTab);
    QObject::connect(&bench.document(), &Document::runChanged, outline, [=, &bench] {
        bench.docks().setRelevant(*outline, bench.document().program().functions.size() > 1);
    });
}

} // namespace fixscope
