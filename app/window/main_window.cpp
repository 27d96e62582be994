#include "app/window/main_window.h"

#include "app/cli/companion.h"
#include "views/features/features.h"
#include "views/text.h"
#if __has_include("views/source/feature.h")
#include "views/source/feature.h"
#endif
#if __has_include("views/debugger/feature.h")
#include "views/debugger/feature.h"
#endif
#include "views/dumps/feature.h"
#include "views/effects/feature.h"
#if __has_include("views/teaching/feature.h")
#include "views/teaching/feature.h"
#endif

namespace fixscope {

std::unique_ptr<Workbench> makeMainWindow(QSettings& settings, Arranger& arranger) {
    auto bench = std::make_unique<Workbench>(settings);
    addPanels(*bench, arranger);
    addFiles(*bench);
    addRunChoices(*bench);
    addStepping(*bench);
    addNotices(*bench, toQt(companionPath("fixscope-spirv")));
#if __has_include("views/source/feature.h")
    addSource(*bench);
#endif
    addOverviews(*bench);
#if __has_include("views/debugger/feature.h")
    addDebugger(*bench, arranger);
#endif
    addDumps(*bench);
    addEffects(*bench);
#if __has_include("views/teaching/feature.h")
    addTeaching(*bench);
#endif
    addExporting(*bench);
    addViewing(*bench);
    addHelp(*bench);
    return bench;
}

} // namespace fixscope
