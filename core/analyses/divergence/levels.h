#pragma once

#include "core/ir/execution_model.h"
#include "core/solver/solver.h"

namespace fixscope::divergence {

/// The product of two lattices of levels: the one that is promised, and the actual one.
struct Levels {
    using Element = Uniformity;

    static Element bottom() { return {}; }
    static Element join(Element left, Element right) {
        return {left.promised | right.promised, left.actual | right.actual};
    }
    static bool lessOrEqual(Element left, Element right) { return join(left, right) == right; }
};
using LevelCell = Cell<Levels>;

/// A value's state goes by what is promised, and is "partially-uniform" between the two ends.
class LevelDomain final : public LatticeDomain<Levels> {
public:
    LevelDomain(Report report, bool knowsSubgroups)
        : m_report(report), m_knowsSubgroups(knowsSubgroups) {}

    Report report() const override { return m_report; }
    std::span<const State> states() const override;
    const State& state(Value value) const override;
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override;

    /// None for a value of another analysis. A stored trace has only the text of each value, so
    /// this reads that back.
    static std::optional<Uniformity> read(const Domain& domain, Value value);

private:
    Report m_report;
    bool m_knowsSubgroups;
};

/// The parts that name the cells for control after a call, and for operands that must be uniform.
constexpr const char* afterCallPart = " afterwards";
constexpr const char* operandsPart = " operands";

} // namespace fixscope::divergence
