#pragma once

namespace fixscope {

class Workbench;

/// What the window adds for the order of side effects.
void addEffects(Workbench& bench);

} // namespace fixscope
