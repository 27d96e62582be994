#include "views/source/feature.h"

#include "core/formats/spirv/module.h"
#include "views/extensions/shader/fold_dialog.h"
#include "views/source/mending.h"
#include "views/source/source_panel.h"

#include <QAction>
#include <QDockWidget>

namespace fixscope {

void addSource(Workbench& bench) {
    auto* drafts = new Drafts(bench);
    auto* panel = new SourcePanel(bench, *drafts);
    // The editor must go before the texts that it shows.
    drafts->setParent(panel);
    QObject::connect(&bench.addPanel(panel, Workbench::Side::LeftTab),
                     &QDockWidget::visibilityChanged, panel, &SourcePanel::setInSight);
    addMending(bench);

    // The key is only named here. Drafts takes it while there is something to save.
    QAction* save = bench.addCommand(
        Workbench::Menu::File, "Save &Text\tCtrl+S", {}, [drafts] { drafts->save(); },
        Workbench::Need::Nothing);
    save->setEnabled(false);
    QObject::connect(drafts, &Drafts::changed, save,
                     [save, drafts] { save->setEnabled(drafts->isModified()); });
    bench.addCommand(Workbench::Menu::File, "Save Te&xt As…", {}, [panel] { panel->saveAs(); });

    Job* job = &bench.addJob("Folding");
    QAction* fold = bench.addCommand(Workbench::Menu::Run, "F&old Constants…", {},
                                     [&bench, job] { showFolding(bench, *job); });
    fold->setVisible(false);
    QObject::connect(&bench.document(), &Document::runChanged, fold, [&bench, fold] {
        fold->setVisible(bench.document().program().as<spirv::Module>() != nullptr);
    });
}

} // namespace fixscope
