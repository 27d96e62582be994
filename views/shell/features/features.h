#pragma once

// The features that every window has. Each adds its own panels and commands to the workbench.

#include "views/shell/workbench.h"

namespace fixscope {

class Arranger;

/// The start page, the graph, and the docks that look at any run.
void addPanels(Workbench& bench, Arranger& arranger);

void addOutline(Workbench& bench);
/// Opening by dialog, drop and paste; recent files; examples.
void addFiles(Workbench& bench);
void addReloading(Workbench& bench);
void addExporting(Workbench& bench);
/// The choice of analysis, rules and order.
void addRunChoices(Workbench& bench);
/// The transport buttons and keys, the step counter and the status line.
void addStepping(Workbench& bench);
/// Finding, zooming, folding and themes.
void addViewing(Workbench& bench);
/// Add it last, so that it lists every dock.
void addPanelMenu(Workbench& bench);
/// What the reader, the analysis and SPIRV-Tools have to say of the module.
void addNotices(Workbench& bench);
void addHelp(Workbench& bench);

/// Opens a file that is built into the program, such as ":/examples/x.spvasm", at step 0.
void openBuiltIn(Workbench& bench, const QString& path, const RunOptions& options);

} // namespace fixscope
