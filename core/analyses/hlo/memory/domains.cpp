#include "core/analyses/hlo/memory/domains.h"

#include "core/analyses/hlo/memory/usage.h"
#include "core/formats/hlo/scanner.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope::hlo_memory {
namespace {

constexpr std::array<State, 2> bufferStates{{{"its own", Tone::Absent}, {"shared", Tone::Partial}}};
constexpr std::array<State, 2> rangeStates{{{"unmade", Tone::Absent}, {"held", Tone::Precise}}};

} // namespace

std::span<const State> BufferDomain::states() const {
    return bufferStates;
}

std::string BufferDomain::detail(Value value, ValueStyle style) const {
    const ValueId first = element(value);
    return first ? oneLine("that of " + m_values.module.positionName(m_values.positionOf(first)),
                           style.limit)
                 : "";
}

Ranges::Element Ranges::join(Element left, Element right) {
    const Range one = (*this)[left];
    const Range other = (*this)[right];
    return intern({std::min(one.first, other.first), std::max(one.last, other.last)});
}

bool Ranges::lessOrEqual(Element left, Element right) const {
    return (*this)[right].first <= (*this)[left].first && (*this)[left].last <= (*this)[right].last;
}

Ranges::Element Ranges::intern(Range range) {
    if (range.empty()) {
        return bottom();
    }
    const auto [entry, isNew] =
        m_store->handles.try_emplace(std::uint64_t{range.first} << 32U | range.last,
                                     static_cast<Element>(m_store->ranges.size()));
    if (isNew) {
        m_store->ranges.push_back(range);
    }
    return entry->second;
}

const RangeDomain* RangeDomain::of(const Trace& trace) {
    for (const auto& domain : trace.domains) {
        if (const auto* ranges = dynamic_cast<const RangeDomain*>(domain.get())) {
            return ranges;
        }
    }
    return nullptr;
}

std::span<const State> RangeDomain::states() const {
    return rangeStates;
}

std::string RangeDomain::detail(Value value, ValueStyle /*style*/) const {
    const Range range = lattice[element(value)];
    return range.empty() ? "" : fmt::format("{}-{}", range.first, range.last);
}

std::optional<Value> RangeDomain::parse(const Anchor& cell, std::string_view text) {
    const std::uint64_t first = hlo::numberAfter(text, "");
    const std::uint64_t last = hlo::numberAfter(text, "-");
    if (first > last || last > values->schedule.end() ||
        text != fmt::format("{}-{}", first, last)) {
        return Domain::parse(cell, text);
    }
    return erase(lattice.intern({static_cast<Time>(first), static_cast<Time>(last)}));
}

const Usage& RangeDomain::usage(const Trace& trace) const {
    std::call_once(m_isMeasured, [&] { m_usage = std::make_shared<Usage>(*this, trace); });
    return *m_usage;
}

} // namespace fixscope::hlo_memory
