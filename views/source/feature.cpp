#include "views/source/feature.h"

#include "views/source/source_panel.h"

#include <QAction>
#include <QDockWidget>

namespace fixscope {

EditedTexts& addSource(Workbench& bench, SettingsFormMaker makeForm) {
    auto* texts = new EditedTexts(bench);
    auto* panel = new SourcePanel(bench, *texts, makeForm());
    // The editor must go before the texts that it shows.
    texts->setParent(panel);
    QObject::connect(&bench.addPanel(panel, Workbench::Side::LeftTab),
                     &QDockWidget::visibilityChanged, panel, &SourcePanel::setInSight);
    addErrorEditor(bench, makeForm);
    addAllowing(bench, *texts);

    // The key is only named here. EditedTexts takes it while there is something to save.
    QAction* save = bench.addCommand(
        Workbench::Menu::File, "Save &Text\tCtrl+S", {}, [texts] { texts->save(); },
        Workbench::Need::Nothing);
    save->setEnabled(false);
    QObject::connect(texts, &EditedTexts::changed, save,
                     [save, texts] { save->setEnabled(texts->isModified()); });
    bench.addCommand(Workbench::Menu::File, "Save Te&xt As…", {}, [panel] { panel->saveAs(); });

    return *texts;
}

} // namespace fixscope
