#include "views/extensions/tensorflow/feature.h"

#include "core/analyses/tensorflow/side_effects.h"
#include "views/extensions/tensorflow/order_panel.h"
#include "views/extensions/tensorflow/resource_strip.h"
#include "views/graph/graph_panel.h"
#include "views/shell/workbench.h"
#include "views/widgets/text.h"

#include <QDockWidget>
#include <QMenu>
#include <QSplitter>
#include <QVBoxLayout>

namespace fixscope {
namespace {

bool ordersEffects(const Document& document) {
    return document.hasRun() && document.run()->options.analysis == side_effects::info.name;
}

/// An effect or a resource needs no label to be told for what it is. Of the facts beside it, only
/// predecessors say something that it does not.
void tidyChips(const Document& document, Row& row) {
    const Trace& trace = document.trace();
    const auto isUnprinted = [&](const Chip& chip) {
        return chip.cell && trace.cells[chip.cell].domain->report() == Domain::Report::Unprinted;
    };
    if (!ordersEffects(document) && std::ranges::none_of(row.chips, isUnprinted)) {
        return;
    }
    std::vector<Chip> chips;
    for (const Chip& chip : row.chips) {
        if (!chip.cell) {
            return;
        }
        const Value value = document.history().valueAt(chip.cell, document.cursor());
        if (isUnprinted(chip)) {
            chips.insert(chips.begin(), chipOf(document.history(), chip.cell, value));

        } else if (ordersEffects(document) && trace.cells[chip.cell].domain->hasDetail(value)) {
            chips.push_back(chip);
        }
    }
    row.chips = std::move(chips);
}

} // namespace

void addEffects(Workbench& bench) {
    Document& document = bench.document();
    GraphModel& graph = bench.panels().graph.model();
    document.addDecorator([&document](Row& row) { tidyChips(document, row); });

    auto* strip = new ResourceStrip(document, graph);
    bench.centre().insertWidget(bench.centre().indexOf(&bench.stage()) + 1, strip);
    QAction* showsStrip = bench.addSwitch(
        Workbench::Menu::View, "Resources", "showsResources", true, [strip, &document](bool isOn) {
            strip->setVisible(isOn && ordersEffects(document) && !document.showsResult());
        });

    auto* order = new OrderPanel(document, graph);
    QDockWidget* dock = &bench.addPanel(order, Workbench::Side::RightTab, false);
    const auto ask = [&bench, order] {
        Docks::raise(*order);
        order->askAboutSelections();
    };
    QAction* asks = bench.addCommand(Workbench::Menu::Run, "Why Must One Run &before Another?",
                                     QKeySequence("Ctrl+B"), ask);
    QObject::connect(&document, &Document::menuOpening, order, [=, &document](QMenu& menu) {
        if (const QString question = order->questionAboutSelections();
            ordersEffects(document) && !question.isEmpty()) {
            menu.addAction(plainCaption(question), order, ask);
        }
    });

    const auto offer = [=, &document] {
        const bool applies = ordersEffects(document);
        // The strip is the state of the sweep, so it belongs to Steps.
        strip->setVisible(applies && showsStrip->isChecked() && !document.showsResult());
        for (QAction* action : {showsStrip, asks, dock->toggleViewAction()}) {
            action->setVisible(applies);
        }
        if (!applies) {
            dock->hide();
        }
    };
    QObject::connect(&document, &Document::runChanged, strip, offer);
    QObject::connect(&document, &Document::faceChanged, strip, offer);
    offer();
}

} // namespace fixscope
