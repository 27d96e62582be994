#pragma once

// The two lattices of HLO memory: which buffer a value is in, and when it is alive.

#include "core/analyses/hlo/memory/value_table.h"

#include <mutex>
#include <unordered_map>

namespace fixscope::hlo_memory {

class Usage;

/// A buffer is known by the first value in it. No value is the bottom, and of two the earlier is
/// the higher, since merging two buffers leaves the name of the earlier.
struct BufferNames {
    using Element = ValueId;

    static ValueId bottom() { return {}; }
    static ValueId join(ValueId left, ValueId right) { return std::min(left, right); }
    static bool lessOrEqual(ValueId left, ValueId right) { return left >= right; }
};

class BufferDomain final : public LatticeDomain<BufferNames> {
public:
    explicit BufferDomain(const ValueTable& values) : m_values(values) {}

    Report report() const override { return Report::Nothing; }
    std::span<const State> states() const override;
    const State& state(Value value) const override { return states()[element(value) ? 1 : 0]; }
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override { return {erase(ValueId())}; }

private:
    const ValueTable& m_values;
};

/// The times from `first` to `last`, both included.
struct Range {
    Time first = UINT32_MAX;
    Time last = 0;

    bool empty() const { return first > last; }
    bool contains(Time time) const { return first <= time && time <= last; }
    bool operator==(const Range&) const = default;
};

/// Ranges, ordered by inclusion. Handle 0 is the empty one, and copies share their handles.
class Ranges {
public:
    enum class Element : std::uint32_t {};

    static Element bottom() { return {}; }
    Element join(Element left, Element right);
    bool lessOrEqual(Element left, Element right) const;

    Element intern(Range range);
    Range operator[](Element element) const {
        return m_store->ranges[static_cast<std::size_t>(element)];
    }

private:
    struct Store {
        std::vector<Range> ranges{Range()};
        std::unordered_map<std::uint64_t, Element> handles;
    };

    std::shared_ptr<Store> m_store = std::make_shared<Store>();
};

/// Besides saying how ranges look, it keeps what a finished run's results are read with.
class RangeDomain final : public LatticeDomain<Ranges> {
public:
    RangeDomain(std::shared_ptr<const ValueTable> values, Report report)
        : values(std::move(values)), m_report(report) {}

    /// The one in a trace of this analysis. Null for a trace that was read from a file.
    static const RangeDomain* of(const Trace& trace);

    Report report() const override { return m_report; }
    std::span<const State> states() const override;
    const State& state(Value value) const override { return states()[value == Value() ? 0 : 1]; }
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override { return {Value()}; }
    std::optional<Value> parse(const Anchor& cell, std::string_view text) override;

    /// What the fixpoint comes to in bytes. It is worked out when it is first asked for.
    const Usage& usage(const Trace& trace) const;

    const std::shared_ptr<const ValueTable> values;
    Table<ValueId, Cell<Ranges>> rangeCells;
    /// A value that has a buffer to itself has no such cell.
    Table<ValueId, Cell<BufferNames>> bufferCells;

private:
    Report m_report;
    mutable std::once_flag m_isMeasured;
    mutable std::shared_ptr<const Usage> m_usage;
};

} // namespace fixscope::hlo_memory
