#pragma once

#include "core/analyses/hlo/memory/domains.h"

#include <algorithm>

namespace fixscope::hlo_memory {

using StayId = Index<struct StayTag>;

/// An unbroken stretch of time for which a buffer is in use, by one value or by several in turn.
struct Stay {
    enum class Kind : std::uint8_t { Argument, Constant, Residual, Output, Temporary };

    Range range;
    std::uint64_t bytes = 0;
    std::uint32_t memorySpace = 0;
    Kind kind = Kind::Temporary;
    /// Its buffer, which is known by the first value in it.
    ValueId buffer;
    ValueId first;
    /// The last value that an instruction writes into it.
    ValueId written;
    ValueId last;
    /// The instruction that computed its contents, which may be inside a fusion. Copies, slices and
    /// the stacking that a scan does are looked through.
    OperationId author;
    /// An instruction on the source line to credit. That is the author, unless JAX has put the
    /// author at the gradient's call, as it does with what a checkpoint recomputes.
    OperationId line;
    /// The last instruction that works on its contents, if any does.
    OperationId lastReader;
    /// The module returns it.
    bool isReturned = false;
    /// Its contents are a loop's old state, put aside as each turn began.
    bool holdsCarry = false;
};

/// What the live ranges of a finished run come to in bytes.
class Usage {
public:
    Usage(const RangeDomain& domain, const Trace& trace);

    const ValueTable& values;
    /// Those of arrays, in the order of their buffers.
    Table<StayId, Stay> stays;
    /// The bytes in use in the device's main memory at each time.
    std::vector<std::uint64_t> curve;
    /// The first time at which that is highest.
    Time peakTime = 0;

    std::uint64_t peak() const { return curve[peakTime]; }
    bool isAtPeak(const Stay& stay) const {
        return stay.memorySpace == 0 && stay.range.contains(peakTime);
    }
    /// None for a tuple or a token.
    StayId stayOf(ValueId value) const { return value ? m_stays[value] : StayId(); }
    StayId stayAt(PositionId position) const { return stayOf(values.firstAt(position)); }
    /// The fact that Why explains for a stay.
    CellId cellOf(const Stay& stay) const { return m_domain.rangeCells[stay.written]; }
    /// How far the peak would fall without these stays, which must be distinct.
    std::uint64_t savingWithout(std::span<const StayId> spared) const;
    /// There must be at least one.
    const Stay& largestOf(std::span<const StayId> some) const {
        return stays[std::ranges::max(some, {}, [&](StayId id) { return stays[id].bytes; })];
    }
    /// How much of these stays is in use at the peak.
    std::uint64_t bytesAtPeak(std::span<const StayId> some) const;
    /// The curve of any memory space.
    std::vector<std::uint64_t> curveOf(std::uint32_t memorySpace) const;

private:
    void findStays(const Trace& trace);
    void findReaders();
    void creditAuthors();
    void addRepeatedCalls();
    std::vector<std::uint64_t> sumOf(std::span<const StayId> some) const;

    const RangeDomain& m_domain;
    Table<ValueId, StayId> m_stays;
};

} // namespace fixscope::hlo_memory
