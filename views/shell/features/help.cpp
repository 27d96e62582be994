#include "views/shell/features/features.h"
#include "views/widgets/widgets.h"

#include <QApplication>
#include <QDialog>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

namespace fixscope {
namespace {

/// Made from the menus, so that it cannot go out of date.
void showKeys(Workbench& bench) {
    std::vector<std::pair<QString, QString>> keys{
        {"Pan the graph", "Drag, or wheel"},
        {"Zoom the graph", "Ctrl+wheel"},
        {"Fold or unfold a region", "Click its title"},
        {"Go to a definition or a callee", "Double-click"},
        {"Open or fold the region of the selection", "Return, Backspace"}};
    for (const auto& [action, menu] : commandsIn(*bench.menuBar())) {
        if (!action->shortcut().isEmpty()) {
            keys.emplace_back(action->iconText(),
                              action->shortcut().toString(QKeySequence::NativeText));
        }
    }
    auto* dialog = new QDialog(&bench);
    dialog->setWindowTitle("Keys");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* grid = new QGridLayout(dialog);
    grid->setHorizontalSpacing(28);
    grid->setContentsMargins(20, 16, 20, 16);
    const int rows = static_cast<int>(keys.size() + 1) / 2;
    for (int number = 0; const auto& [command, key] : keys) {
        grid->addWidget(makeLabel(command), number % rows, number / rows * 2);
        grid->addWidget(makeLabel(key, "muted"), number % rows, number / rows * 2 + 1);
        ++number;
    }
    dialog->show();
}

} // namespace

void addHelp(Workbench& bench) {
    using enum Workbench::Menu;
    bench.addCommand(
        Help, "&Keys", QKeySequence("F1"), [&] { showKeys(bench); }, Workbench::Need::Nothing);
    bench.addCommand(
        Help, "&About Fixscope", {},
        [&] {
            QMessageBox::about(
                &bench, "About Fixscope",
                "Fixscope " + QApplication::applicationVersion() +
                    "\nA step debugger for compiler analyses, under the MIT licence.");
        },
        Workbench::Need::Nothing);
}

} // namespace fixscope
