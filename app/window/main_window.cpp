#include "app/window/main_window.h"

#include "views/debugger/feature.h"
#include "views/extensions/hlo/feature.h"
#include "views/extensions/shader/feature.h"
#include "views/extensions/tensorflow/feature.h"
#include "views/shell/features/features.h"
#include "views/source/feature.h"
#include "views/teaching/feature.h"

namespace fixscope {

std::unique_ptr<Workbench> makeMainWindow(QSettings& settings, Arranger& arranger) {
    auto bench = std::make_unique<Workbench>(settings);
    addPanels(*bench, arranger);
    addFiles(*bench);
    addReloading(*bench);
    addRunChoices(*bench);
    addStepping(*bench);
    addViewing(*bench);
    addNotices(*bench);
    EditedTexts& texts = addSource(*bench, makeShaderSettings);
    addOutline(*bench);
    addDebugger(*bench, arranger, texts);
    addDumps(*bench);
    addShaders(*bench);
    addEffects(*bench);
    addTeaching(*bench);
    addExporting(*bench);
    addPanelMenu(*bench);
    addHelp(*bench);
    return bench;
}

} // namespace fixscope
