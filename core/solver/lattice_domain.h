#pragma once

#include "core/lattices/chain.h"
#include "core/solver/trace.h"

#include <bit>

namespace fixscope {

/// Joins a typed lattice to the erased Domain that views see. A subclass says how elements look.
template <Lattice L>
class LatticeDomain : public Domain {
public:
    using Element = typename L::Element;

    static Value erase(Element element) { return std::bit_cast<Value>(element); }
    static Element element(Value value) { return std::bit_cast<Element>(value); }

    bool lessOrEqual(Value left, Value right) const final {
        return lattice.lessOrEqual(element(left), element(right));
    }

    L lattice;
};

/// A chain in which each level is a state of its own.
template <typename Level>
class ChainDomain final : public LatticeDomain<Chain<Level>> {
public:
    ChainDomain(std::span<const State> levels, Domain::Report report)
        : m_levels(levels), m_report(report) {}

    Domain::Report report() const override { return m_report; }
    std::span<const State> states() const override { return m_levels; }
    const State& state(Value value) const override {
        return m_levels[static_cast<std::size_t>(value)];
    }
    std::string detail(Value /*value*/, ValueStyle /*style*/) const override { return {}; }
    std::vector<Value> landmarks() const override {
        std::vector<Value> all;
        all.reserve(m_levels.size());
        for (std::uint32_t level = 0; level < m_levels.size(); ++level) {
            all.push_back(Value{level});
        }
        return all;
    }

private:
    std::span<const State> m_levels;
    Domain::Report m_report;
};

} // namespace fixscope
