#pragma once

#include "core/ir/execution_model.h"
#include "core/solver/solver.h"

#include <array>

namespace fixscope::divergence {

using LevelCell = Cell<Chain<Level>>;

/// Both levels between the ends are "partially-uniform". A finding needs to tell them apart.
class LevelDomain final : public LatticeDomain<Chain<Level>> {
public:
    LevelDomain(Report report, bool knowsSubgroups)
        : m_report(report), m_knowsSubgroups(knowsSubgroups) {}

    Report report() const override { return m_report; }
    std::span<const State> states() const override { return allStates; }
    const State& state(Value value) const override {
        const Level level = element(value);
        return allStates[level == Level::Uniform ? 0 : level == Level::Divergent ? 2 : 1];
    }
    std::string detail(Value value, ValueStyle /*style*/) const override {
        return element(value) == Level::Subgroup ? "subgroup-uniform" : "";
    }
    std::vector<Value> landmarks() const override {
        std::vector all{erase(Level::Uniform), erase(Level::Quad), erase(Level::Divergent)};
        if (m_knowsSubgroups) {
            all.insert(all.begin() + 1, erase(Level::Subgroup));
        }
        return all;
    }

    /// Goes by how a value looks, so it also serves a trace that was read from a file.
    static Level levelOf(const Domain& domain, Value value) {
        if (domain.state(value).tone == Tone::Partial) {
            return !domain.hasDetail(value) ? Level::Quad : Level::Subgroup;
        }
        return domain.state(value).tone == Tone::Coarse ? Level::Divergent : Level::Uniform;
    }

private:
    static constexpr std::array<State, 3> allStates{{{"uniform", Tone::Precise},
                                                     {"partially-uniform", Tone::Partial},
                                                     {"divergent", Tone::Coarse}}};

    Report m_report;
    bool m_knowsSubgroups;
};

/// The part that names the cell for the control flow that follows a call.
constexpr const char* afterCallPart = " afterwards";

} // namespace fixscope::divergence
