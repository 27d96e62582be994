#pragma once

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::side_effects {

extern const AnalysisInfo info;

// A trace is plain data, so those who read this analysis's trace find things in it by name.

/// The part of the cell that holds an operation's effects.
constexpr std::string_view effectsPart = " effect";
/// The cell with a resource's last accesses hangs on its region's header. Its part is this prefix
/// and the resource's name, and its links are the readers and the one with `writerLabel`.
constexpr std::string_view recordPrefix = ", ";
constexpr std::string_view writerLabel = "writer";
/// The states of an operation that may write any resource, and of one that may read any.
constexpr std::string_view barrierState = "barrier";
constexpr std::string_view unknownReadState = "unknown read";

/// Among an operation's cells, the one with its effects. None if it plainly has none.
CellId effectsCell(const Trace& trace, std::span<const CellId> cells);

} // namespace fixscope::side_effects
