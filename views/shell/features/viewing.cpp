#include "views/graph/graph_panel.h"
#include "views/panels/listing_panel.h"
#include "views/shell/features/features.h"
#include "views/shell/finder.h"
#include "views/widgets/text.h"

#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QHBoxLayout>
#include <QMenu>
#include <QSettings>

namespace fixscope {
namespace {

using Need = Workbench::Need;
constexpr auto viewMenu = Workbench::Menu::View;

/// That of the panel which the user is in or can see, or else the first, which is the listing's.
SearchBar& searchBarInUse(Workbench& bench) {
    const auto rank = [](const Panel* panel) {
        return panel->searchBar() == nullptr                      ? -1
               : panel->visibleRegion().isEmpty()                 ? 0
               : panel->isAncestorOf(QApplication::focusWidget()) ? 2
                                                                  : 1;
    };
    Panel* best = std::ranges::max(bench.docks().panels(), {}, rank);
    Docks::raise(*best);
    return *best->searchBar();
}

void addFinding(Workbench& bench) {
    Document& document = bench.document();
    auto* finder = new Finder(document, bench);
    bench.toolBar(Workbench::Zone::Right).addWidget(finder);
    bench.watch(finder->job(), "Searching");
    bench.addCommand(
        viewMenu, "&Go to…", QKeySequence("Ctrl+K"), [finder] { finder->setFocus(); },
        Need::Nothing);
    bench.addCommand(viewMenu, "&Search the Text…", QKeySequence::Find,
                     [&] { searchBarInUse(bench).begin(); });
    bench.addCommand(viewMenu, "Find &Next", QKeySequence("F3"),
                     [&] { searchBarInUse(bench).search(SearchBar::From::Next); });
    bench.addCommand(viewMenu, "Go &Back", QKeySequence("Alt+Left"), [&] { document.goBack(); });
    bench.addCommand(viewMenu, "&Clear Selection", Qt::Key_Escape, [&] { document.select({}); });
}

void addGraphCommands(Workbench& bench) {
    auto& graph = bench.panels().graph;
    QMenu* kinds = bench.menu(viewMenu).addMenu("Gra&ph");
    QObject::connect(&bench.document(), &Document::runChanged, kinds, [&, kinds] {
        kinds->clear();
        for (int number = 0;
             const GraphKindInfo& info : graphKindsFor(bench.document().history())) {
            kinds->addAction(toQt(info.title), QKeySequence(QString("Ctrl+%1").arg(++number)),
                             kinds, [&, kind = info.kind] { graph.model().setKind(kind); });
        }
    });
    QMenu* filters = bench.menu(viewMenu).addMenu("F&ilter");
    QObject::connect(filters, &QMenu::aboutToShow, filters, [&, filters] {
        filters->clear();
        graph.addFilterActions(*filters);
    });
    bench.addCommand(viewMenu, "Zoom to &Fit", QKeySequence("Ctrl+0"),
                     [&] { graph.view().zoomToFit(); });
    bench.addCommand(viewMenu, "Zoom Graph In", QKeySequence("Ctrl+]"),
                     [&] { graph.view().zoomBy(1.25); });
    bench.addCommand(viewMenu, "Zoom Graph Out", QKeySequence("Ctrl+["),
                     [&] { graph.view().zoomBy(0.8); });
    bench.addCommand(viewMenu, "&Unfold All", QKeySequence("Ctrl+Shift+U"),
                     [&] { graph.model().setAllOpen(true); });
    bench.addCommand(viewMenu, "Fold &All", QKeySequence("Ctrl+Shift+O"),
                     [&] { graph.model().setAllOpen(false); });
    graph.setFollowAction(*bench.addSwitch(viewMenu, "Fo&llow the Current Step", "follow", true,
                                           [&](bool isOn) { graph.view().setFollowing(isOn); }));
    bench.addSwitch(viewMenu, "&Raw Ids and Types in the Listing", "verbose", false,
                    [&](bool isOn) { bench.panels().listing.setVerbose(isOn); });
}

void addLookCommands(Workbench& bench) {
    Document& document = bench.document();
    QMenu* themes = bench.menu(viewMenu).addMenu("&Theme");
    auto* group = new QActionGroup(themes);
    for (const bool isDark : {true, false}) {
        QAction* action = themes->addAction(isDark ? "&Dark" : "&Light", themes, [&, isDark] {
            bench.settings().setValue("dark", isDark);
            document.setTheme(Theme(isDark, document.theme().scale));
        });
        action->setCheckable(true);
        action->setChecked(isDark == document.theme().isDark);
        group->addAction(action);
    }
    const auto enlargeBy = [&](double factor) {
        return [&, factor] {
            const double scale =
                factor == 0 ? 1 : std::clamp(document.theme().scale * factor, 0.7, 3.0);
            bench.settings().setValue("scale", scale);
            document.setTheme(Theme(document.theme().isDark, scale));
        };
    };
    bench.addCommand(viewMenu, "&Enlarge Everything", {}, enlargeBy(1.15), Need::Nothing)
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    bench.addCommand(viewMenu, "Shrin&k Everything", QKeySequence("Ctrl+-"), enlargeBy(1 / 1.15),
                     Need::Nothing);
    bench.addCommand(viewMenu, "Usual Si&ze", {}, enlargeBy(0), Need::Nothing);
}

} // namespace

void addViewing(Workbench& bench) {
    QMenu& menu = bench.menu(viewMenu);
    for (const auto addGroup : {addFinding, addGraphCommands, addLookCommands}) {
        menu.addSeparator();
        addGroup(bench);
    }
}

void addPanelMenu(Workbench& bench) {
    QMenu& menu = bench.menu(viewMenu);
    menu.addSeparator();
    menu.addMenu("Panel&s")->addActions(bench.docks().toggles());
    bench.addCommand(viewMenu, "Reset Panels", {}, [&] { bench.docks().arrange(); });
}

} // namespace fixscope
