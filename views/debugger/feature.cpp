#include "views/debugger/feature.h"

#include "views/debugger/comparing.h"
#include "views/debugger/pinning.h"

namespace fixscope {

void addDebugger(Workbench& bench, Arranger& arranger, EditedTexts& texts) {
    auto* marks = new MarksModel(bench);
    addMarking(bench, *marks);
    auto* comparing = new Comparing(bench, arranger);
    addPinning(bench, *marks, *comparing);
    addDiagnosing(bench);
    addSaving(bench, *marks, *comparing, texts);
}

} // namespace fixscope
