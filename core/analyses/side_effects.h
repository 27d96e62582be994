#pragma once

#include "core/analyses/analysis_info.h"

namespace fixscope::side_effects {

extern const AnalysisInfo info;

// A trace is plain data, so those who read this analysis's trace find things in it by name.

/// The part of the cell that holds an operation's effects.
constexpr std::string_view effectsPart = " effects";
/// The cell with a resource's last accesses hangs on its region's header. Its part is this prefix
/// and the resource's name, and its links are the readers and the one with `writerLabel`.
constexpr std::string_view recordPrefix = ", ";
constexpr std::string_view writerLabel = "writer";
/// The states of an operation that may write any resource, and of one that may read any.
constexpr std::string_view barrierState = "barrier";
constexpr std::string_view unknownReadState = "unknown read";

} // namespace fixscope::side_effects
