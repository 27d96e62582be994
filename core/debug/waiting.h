#pragma once

#include "core/solver/trace.h"

namespace fixscope {

/// What was on the worklists at each moment. Nothing records that outright: a visit waits at a
/// moment if it had been queued by then and had not yet run.
class Waiting {
public:
    explicit Waiting(const Trace& trace);

    std::uint32_t count(std::uint32_t worklist, Moment moment) const {
        return m_counts[worklist][moment];
    }
    /// The positions in Trace::visits of up to `limit` that wait, in the order in which they run.
    std::vector<std::uint32_t> at(Moment moment, std::size_t limit) const;

private:
    std::vector<std::vector<std::uint32_t>> m_counts;
    /// A binary heap's layout over the visits. Each node has the earliest queueing below it.
    std::vector<Moment> m_earliest;
};

} // namespace fixscope
