#pragma once

#include "core/lattices/lattice.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <vector>

namespace fixscope {

/// The integers from `low` to `high`. The ends of a type's range play the part of infinity.
struct Interval {
    std::int64_t low = 1;
    std::int64_t high = 0;

    static Interval of(std::int64_t number) { return {number, number}; }
    /// All that a signed integer of so many bits can be. One bit is a boolean, 0 or 1.
    static Interval ofWidth(unsigned bits) {
        if (bits <= 1) {
            return bits == 0 ? Interval() : Interval{0, 1};
        }
        const std::int64_t highest = std::numeric_limits<std::int64_t>::max() >> (64 - bits);
        return {-highest - 1, highest};
    }

    bool empty() const { return low > high; }
    bool contains(Interval other) const {
        return other.empty() || (low <= other.low && other.high <= high);
    }
    Interval join(Interval other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {std::min(low, other.low), std::max(high, other.high)};
    }
    Interval meet(Interval other) const {
        const Interval both{std::max(low, other.low), std::min(high, other.high)};
        return both.empty() ? Interval() : both;
    }
    /// Cousot and Cousot's widening: a bound that has moved outwards goes all the way.
    Interval widen(Interval next, Interval range) const {
        if (empty() || next.empty()) {
            return join(next);
        }
        return {next.low < low ? range.low : low, next.high > high ? range.high : high};
    }
    /// Their narrowing: only a bound that is all the way out may come back in, so it moves once.
    Interval narrow(Interval next, Interval range) const {
        if (empty() || next.empty()) {
            return {};
        }
        return meet({low == range.low ? next.low : low, high == range.high ? next.high : high});
    }
    bool operator==(const Interval&) const = default;
};

/// Intervals, ordered by inclusion. The lattice is so tall that climbing it needs widening.
class Intervals {
public:
    enum class Element : std::uint32_t { Empty };

    static Element bottom() { return Element::Empty; }
    Element join(Element left, Element right) { return of((*this)[left].join((*this)[right])); }
    bool lessOrEqual(Element left, Element right) const {
        return (*this)[right].contains((*this)[left]);
    }

    Element of(Interval interval) {
        if (interval.empty()) {
            return bottom();
        }
        const auto [found, isNew] =
            m_elements.try_emplace(interval, static_cast<Element>(m_intervals.size()));
        if (isNew) {
            m_intervals.push_back(interval);
        }
        return found->second;
    }
    Interval operator[](Element element) const {
        return m_intervals[static_cast<std::size_t>(element)];
    }

private:
    struct Hash {
        std::size_t operator()(Interval interval) const {
            return static_cast<std::size_t>(interval.low) * 0x9E3779B97F4A7C15U +
                   static_cast<std::size_t>(interval.high);
        }
    };

    std::vector<Interval> m_intervals{Interval()};
    std::unordered_map<Interval, Element, Hash> m_elements;
};

} // namespace fixscope
