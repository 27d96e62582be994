#pragma once

// What was added to a set and removed from it, in a few signs.

#include "core/debug/history.h"

#include <QString>

namespace fixscope {

/// "+ a, b  − c", and for a binding that is replaced, "i=0 → [0,1]".
QString addedAndRemoved(const std::vector<std::string>& added,
                        const std::vector<std::string>& removed);
/// A line for each fact that the step changed. Empty unless the facts are the sets of blocks.
QString describeDifferences(const History& history, Moment step);

} // namespace fixscope
