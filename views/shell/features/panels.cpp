#include "core/analyses/registry.h"
#include "views/graph/graph_panel.h"
#include "views/panels/findings_panel.h"
#include "views/panels/lattice_panel.h"
#include "views/panels/listing_panel.h"
#include "views/panels/outline_panel.h"
#include "views/panels/step_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/panels/why_panel.h"
#include "views/panels/worklist_panel.h"
#include "views/shell/features/features.h"

#include <QSplitter>

namespace fixscope {
namespace {

template <typename Kind>
void addOnTheRight(Workbench& bench, int height) {
    auto* panel = new Kind(bench.document());
    bench.addPanel(panel, Workbench::Side::Right, true, height);
    bench.docks().addTwin(*panel, [](Document& other) { return new Kind(other); });
}

} // namespace

void addPanels(Workbench& bench, Arranger& arranger) {
    using enum Workbench::Side;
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

    auto* listing = new ListingPanel(document);
    bench.watch(listing->job(), "Searching");
    bench.addPanel(listing, LeftTab);
    addOnTheRight<StepPanel>(bench, 240);
    addOnTheRight<WorklistPanel>(bench, 96);
    addOnTheRight<LatticePanel>(bench, 119);
    addOnTheRight<WhyPanel>(bench, 185);
    bench.addPanel(new TimelinePanel(document), Bottom, true, 96);
}

void addOverviews(Workbench& bench) {
    auto* findings = new FindingsPanel(bench.document());
    bench.watch(findings->job(), "Checking");
    auto* outline = new OutlinePanel(bench.document());
    bench.addPanel(outline, Workbench::Side::LeftTab);
    bench.addPanel(findings, Workbench::Side::LeftTab);
    QObject::connect(&bench.document(), &Document::runChanged, findings, [=, &bench] {
        const Program& program = bench.document().program();
        bench.docks().setRelevant(*outline, program.functions.size() > 1);
        bench.docks().setRelevant(*findings, !checkedAnalyses(program).empty());
    });
}

} // namespace fixscope
