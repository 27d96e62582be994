#pragma once

#include "core/debug/pairing.h"
#include "core/run/run.h"

namespace fixscope {

/// A few words for each of two runs that say what sets it apart, such as "rules upstream".
Both<std::string> contrast(const Run& left, const Run& right);

/// The options for a built-in run to set against this one, by the first of these that applies: our
/// own analysis for an imported trace, and the same without its pins. None if neither does.
std::optional<RunOptions> naturalOpponent(const Run& run);

} // namespace fixscope
