#include "views/source/feature.h"

#include "core/formats/spirv/module.h"
#include "views/extensions/shader/fold_dialog.h"
#include "views/source/source_panel.h"

#include <QAction>
#include <QDockWidget>

namespace fixscope {

EditedTexts& addSource(Workbench& bench) {
    auto* texts = new EditedTexts(bench);
    auto* panel = new SourcePanel(bench, *texts);
    // The editor must go before the texts that it shows.
    texts->setParent(panel);
    QObject::connect(&bench.addPanel(panel, Workbench::Side::LeftTab),
                     &QDockWidget::visibilityChanged, panel, &SourcePanel::setInSight);
    addErrorEditor(bench);
    addAllowing(bench, *texts);

    // The key is only named here. EditedTexts takes it while there is something to save.
    QAction* save = bench.addCommand(
        Workbench::Menu::File, "Save &Text\tCtrl+S", {}, [texts] { texts->save(); },
        Workbench::Need::Nothing);
    save->setEnabled(false);
    QObject::connect(texts, &EditedTexts::changed, save,
                     [save, texts] { save->setEnabled(texts->isModified()); });
    bench.addCommand(Workbench::Menu::File, "Save Te&xt As…", {}, [panel] { panel->saveAs(); });

    Job* job = &bench.addJob("Folding");
    QAction* fold = bench.addCommand(Workbench::Menu::Run, "F&old Constants…", {},
                                     [&bench, job] { showFolding(bench, *job); });
    fold->setVisible(false);
    QObject::connect(&bench.document(), &Document::runChanged, fold, [&bench, fold] {
        fold->setVisible(bench.document().program().as<spirv::Module>() != nullptr);
    });
    return *texts;
}

} // namespace fixscope
