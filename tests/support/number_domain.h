#pragma once

#include "core/solver/lattice_domain.h"

namespace fixscope::test {

/// A domain with one state, whose elements are shown as their numbers.
template <Lattice L>
class NumberDomain final : public LatticeDomain<L> {
public:
    explicit NumberDomain(std::string_view stateName) : m_state{stateName} {}

    Domain::Report report() const override { return Domain::Report::WithValue; }
    std::span<const State> states() const override { return {&m_state, 1}; }
    const State& state(Value /*value*/) const override { return m_state; }
    std::string detail(Value value, ValueStyle /*style*/) const override {
        return std::to_string(static_cast<std::uint32_t>(value));
    }
    std::vector<Value> landmarks() const override { return {}; }

private:
    State m_state;
};

} // namespace fixscope::test
