#include "views/features/features.h"
#include "views/graph/graph_panel.h"
#include "views/panels/findings_panel.h"
#include "views/panels/lattice_panel.h"
#include "views/panels/listing_panel.h"
#include "views/panels/outline_panel.h"
#include "views/panels/step_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/panels/why_panel.h"
#include "views/panels/worklist_panel.h"

#include <QSplitter>

namespace fixscope {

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
    bench.addPanel(new StepPanel(document), Right, true, 170);
    bench.addPanel(new WorklistPanel(document), Right, true, 120);
    bench.addPanel(new LatticePanel(document), Right, true, 130);
    bench.addPanel(new WhyPanel(document), Right, true, 220);
    bench.addPanel(new TimelinePanel(document), Bottom, true, 96);
}

void addOverviews(Workbench& bench) {
    auto* findings = new FindingsPanel(bench.document());
    bench.watch(findings->job(), "Checking");
    bench.addPanel(new OutlinePanel(bench.document()), Workbench::Side::LeftTab);
    bench.addPanel(findings, Workbench::Side::LeftTab);
}

} // namespace fixscope
