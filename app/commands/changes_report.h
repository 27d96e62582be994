#pragma once

#include "core/run/changes.h"

namespace fixscope {

/// Prints the first few of each kind of change, the figures first.
void printChanges(const Changes& changes, const Both<const Run*>& runs);

} // namespace fixscope
