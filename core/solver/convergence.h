#pragma once

// Telling from a trace alone whether a run is getting anywhere.

#include "core/solver/trace.h"

namespace fixscope {

/// At `start` + `period` the cells and the worklists are as they were at `start`, but for the
/// numbers of fresh identities.
struct Cycle {
    Moment start = 0;
    Moment period = 0;
    /// The same steps then follow, to the end of the trace. Otherwise the run keeps coming back to
    /// that state by different ways, as it may under a random order.
    bool isRegular = true;
};

/// A value's text, with the numbers of its fresh identities taken out and listed apart.
struct Outline {
    std::string text;
    std::vector<std::string> identities;
};

Outline outlineOf(const Domain& domain, Value value);

/// The cycle that the trace ends in, looking no further back than `from` or its last phase.
std::optional<Cycle> findCycle(const Trace& trace, Moment from = 0);

/// How often each cell has changed. A sweep does not count, since it cannot go on for ever.
Table<CellId, std::uint32_t> countChanges(const Trace& trace);

/// Whether a run that is under way should be given up, and why.
Stop inspectProgress(const Trace& trace, std::uint32_t maxChanges);

} // namespace fixscope
