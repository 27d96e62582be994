#pragma once

#include "core/debug/history.h"

#include <array>

namespace fixscope {

/// How many of some operations' facts have each tone, at any moment. Only the trace's main
/// domain is counted, since the others are about its scaffolding, such as executable edges.
class Tally {
public:
    using Counts = std::array<std::uint32_t, toneCount>;

    Tally(const History& history, std::span<const IndexRange<OperationId>> operations);

    Counts at(Moment moment) const;
    std::uint32_t total() const { return m_total; }
    /// How many of the facts will never change after `moment`.
    std::uint32_t finalAt(Moment moment) const;

private:
    struct Change {
        Moment step;
        Tone from;
        Tone to;
        bool isLast;
    };
    struct Checkpoint {
        Counts counts{};
        std::uint32_t final = 0;

        void apply(const Change& change);
    };
    static constexpr std::size_t checkpointSpacing = 32;

    Checkpoint seek(Moment moment) const;

    std::uint32_t m_total = 0;
    std::vector<Change> m_changes;
    std::vector<Checkpoint> m_checkpoints;
};

} // namespace fixscope
