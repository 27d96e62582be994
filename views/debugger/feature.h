#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

class Arranger;
class Comparing;
class EditedTexts;
class MarksModel;

/// Breakpoints, watches, notes, pins, the diagnosis of a run, comparison, and sessions.
void addDebugger(Workbench& bench, Arranger& arranger, EditedTexts& texts);

// addDebugger() calls each of these.

/// The commands that set breakpoints, watches, bookmarks and notes, and where those show.
void addMarking(Workbench& bench, MarksModel& model);
/// Explains a run that has no fixpoint, or an imported one that fails a check, and plays a cycle.
void addDiagnosing(Workbench& bench);
/// Saving a session, asking before work is dropped, and offering it back after a crash.
void addSaving(Workbench& bench, MarksModel& model, Comparing& comparing, EditedTexts& texts);

} // namespace fixscope
