#pragma once

namespace fixscope {

class Workbench;

/// XLA's dump folders: opening one, the Passes panel, and the marks on what a pass changed.
void addDumps(Workbench& bench);

} // namespace fixscope
