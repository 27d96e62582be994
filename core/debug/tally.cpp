#include "core/debug/tally.h"

#include <algorithm>

namespace fixscope {

void Tally::Checkpoint::apply(const Change& change) {
    --counts[static_cast<std::size_t>(change.from)];
    ++counts[static_cast<std::size_t>(change.to)];
    final += change.isLast ? 1 : 0;
}

Tally::Tally(const History& history, std::span<const IndexRange<OperationId>> operations) {
    const Trace& trace = history.trace();
    const Domain* domain = &trace.mainDomain();
    Checkpoint running;
    const auto count = [&](CellId cell) {
        ++m_total;
        ++running.counts[static_cast<std::size_t>(domain->state(trace.cells[cell].initial).tone)];
        const std::size_t earlier = m_changes.size();
        for (const UpdateId id : history.updatesOf(cell)) {
            if (const Update& update = trace.updates[id]; update.changed()) {
                m_changes.push_back({update.step, domain->state(update.before).tone,
                                     domain->state(update.after).tone, false});
            }
        }
        if (m_changes.size() == earlier) {
            ++running.final;
        } else {
            m_changes.back().isLast = true;
        }
    };
    for (const IndexRange<OperationId> range : operations) {
        for (const OperationId operation : range) {
            for (const CellId cell : history.cellsOf(operation)) {
                if (trace.cells[cell].domain == domain && trace.cells[cell].anchor.context == 0) {
                    count(cell);
                }
            }
        }
    }
    std::ranges::stable_sort(m_changes, {}, &Change::step);
    m_checkpoints.push_back(running);
    for (std::size_t applied = 0; const Change& change : m_changes) {
        running.apply(change);
        if (++applied % checkpointSpacing == 0) {
            m_checkpoints.push_back(running);
        }
    }
}

Tally::Checkpoint Tally::seek(Moment moment) const {
    const auto end = static_cast<std::size_t>(
        std::ranges::upper_bound(m_changes, moment, {}, &Change::step) - m_changes.begin());
    Checkpoint checkpoint = m_checkpoints[end / checkpointSpacing];
    for (std::size_t change = end - end % checkpointSpacing; change < end; ++change) {
        checkpoint.apply(m_changes[change]);
    }
    return checkpoint;
}

Tally::Counts Tally::at(Moment moment) const {
    return seek(moment).counts;
}

std::uint32_t Tally::finalAt(Moment moment) const {
    return seek(moment).final;
}

} // namespace fixscope
