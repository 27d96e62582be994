#include "views/extensions/hlo/feature.h"

#include "core/open/open.h"
#include "views/extensions/hlo/passes_panel.h"
#include "views/shell/dialogs.h"
#include "views/shell/workbench.h"
#include "views/widgets/text.h"

#include <QDockWidget>
#include <QFileInfo>
#include <QMenu>

namespace fixscope {
namespace {

void addFolderOpening(Workbench& bench) {
    bench.addOpener([&bench](const QString& path) {
        if (!QFileInfo(path).isDir()) {
            return false;
        }
        if (bench.mayLeave()) {
            bench.document().load(path.toStdString(), Document::Place::Fresh,
                                  [directory = path.toStdString()](const std::stop_token& stop) {
                                      return openFile(hlo::fileToOpen(directory, true), {}, {},
                                                      stop);
                                  });
        }
        return true;
    });
    QAction* command = bench.addCommand(
        Workbench::Menu::File, "Open &Dump Folder…", {},
        [&bench] {
            const QString path = askWhichFolder(bench, "Open an XLA Dump Folder");
            if (!path.isEmpty()) {
                bench.openPath(path);
            }
        },
        Workbench::Need::Nothing);
    QMenu& menu = bench.menu(Workbench::Menu::File);
    menu.insertAction(menu.actions().value(1), command);
}

/// Goes to the pass that added or removed the selected instruction, and shows its history.
void askAbout(PassesPanel& panel, hlo::PassLog::Event::Kind wanted) {
    Docks::raise(panel);
    panel.showTab(PassesPanel::Tab::History);
    DumpModel& model = panel.model();
    model.needLog([&model, wanted] {
        const auto history = model.history();
        auto found = std::ranges::find(history, wanted, &hlo::PassLog::Event::kind);
        // A fact may change many times, and the last change up to here made it what it is.
        for (auto later = found; later != history.end(); ++later) {
            found = wanted == hlo::PassLog::Event::Kind::Fact && later->kind == wanted &&
                            later->snapshot <= model.snapshot()
                        ? later
                        : found;
        }
        if (found != history.end() && found->snapshot != model.snapshot()) {
            model.openSnapshot(found->snapshot);
        }
    });
}

void addPassCommands(Workbench& bench, PassesPanel& panel) {
    using enum hlo::PassLog::Event::Kind;
    constexpr auto menu = Workbench::Menu::Run;
    constexpr auto nothing = Workbench::Need::Nothing;
    DumpModel& model = panel.model();
    bench.menu(menu).addSeparator();
    const QList<QAction*> moves{
        bench.addCommand(
            menu, "Next Pass", QKeySequence("Alt+Down"), [&model] { model.moveBy(1); }, nothing),
        bench.addCommand(
            menu, "Previous Pass", QKeySequence("Alt+Up"), [&model] { model.moveBy(-1); },
            nothing)};
    const QList<QAction*> questions{
        bench.addCommand(
            menu, "Which Pass Added This?", {}, [&] { askAbout(panel, Added); }, nothing),
        bench.addCommand(
            menu, "Which Pass Removed It?", {}, [&] { askAbout(panel, Removed); }, nothing),
        bench.addCommand(
            menu, "Which Pass Changed This Fact?", {}, [&] { askAbout(panel, Fact); }, nothing)};
    const auto refresh = [moves, questions, &model] {
        for (QAction* action : moves + questions) {
            action->setVisible(model.directory() != nullptr);
            action->setEnabled(model.directory() != nullptr &&
                               (moves.contains(action) || model.subject().module));
        }
        questions.back()->setVisible(model.directory() != nullptr &&
                                     model.module().snapshots.front().log);
    };
    refresh();
    QObject::connect(&model, &DumpModel::changed, &panel, refresh);
    QObject::connect(&bench.document(), &Document::menuOpening, &panel,
                     [questions](QMenu& opening) {
                         opening.addSeparator();
                         opening.addActions(questions);
                     });
}

} // namespace

void addDumps(Workbench& bench) {
    Document& document = bench.document();
    auto* panel = new PassesPanel(document);
    DumpModel& model = panel->model();
    QDockWidget& dock = bench.addPanel(panel, Workbench::Side::LeftTab, false);
    bench.watch(model.directoryJob, "Comparing passes");
    bench.watch(model.logJob, "Reading every pass");
    bench.watch(model.bufferJob, "Reading the buffers");
    document.addDecorator([panel](Row& row) { panel->decorate(row); });

    QObject::connect(&document, &Document::runChanged, panel,
                     [&bench, &model] { model.takeRun(bench.request().path); });
    // Rows are marked with what a pass did only while the passes are in sight.
    QObject::connect(&dock, &QDockWidget::visibilityChanged, panel, [&document, &model] {
        if (model.directory() != nullptr) {
            emit document.lookChanged();
        }
    });
    QObject::connect(&document, &Document::selectionChanged, &model, &DumpModel::takeSelection);
    QObject::connect(&model, &DumpModel::directoryChanged, panel, [&model, &dock, panel] {
        // A module that runs opens on its memory, beside its source. The passes wait behind that.
        const auto* module = panel->document().program().as<hlo::Module>();
        if (model.directory() != nullptr && (module == nullptr || !module->isScheduled)) {
            Docks::raise(*panel);
        } else {
            dock.setVisible(model.directory() != nullptr);
        }
    });
    QObject::connect(panel, &PassesPanel::moduleChosen, panel,
                     [&bench, &model](std::size_t module) {
                         if (bench.mayLeave()) {
                             model.openModule(module);
                         }
                     });
    addFolderOpening(bench);
    addPassCommands(bench, *panel);
}

} // namespace fixscope
