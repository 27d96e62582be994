#pragma once

#include "views/shell/workbench.h"

namespace fixscope {

class Arranger;

/// A workbench with every feature. `arranger` and `settings` must outlive it.
std::unique_ptr<Workbench> makeMainWindow(QSettings& settings, Arranger& arranger);

} // namespace fixscope
