#include "core/analyses/divergence/levels.h"

#include <array>
#include <fmt/format.h>

namespace fixscope::divergence {
namespace {

constexpr std::array<State, 3> levelStates{{{"uniform", Tone::Precise},
                                            {"partially-uniform", Tone::Partial},
                                            {"divergent", Tone::Coarse}}};
constexpr std::array allLevels{Level::Uniform, Level::Subgroup, Level::Primitive, Level::Quad,
                               Level::Divergent};

const State& stateOf(Level level) {
    return levelStates[level == Level::Uniform ? 0 : level == Level::Divergent ? 2 : 1];
}

std::string_view levelName(Level level) {
    return level == Level::Subgroup ? "subgroup-uniform"
           : level == Level::Quad   ? "quad-uniform"
                                    : stateOf(level).name;
}

std::string textOf(Uniformity level) {
    if (level.actual == level.promised) {
        return std::string(levelName(level.promised));
    }
    return level.actual == Level::Uniform
               ? fmt::format("{} on paper", levelName(level.promised))
               : fmt::format("{} on paper, {} in practice", levelName(level.promised),
                             levelName(level.actual));
}

} // namespace

std::span<const State> LevelDomain::states() const {
    return levelStates;
}

const State& LevelDomain::state(Value value) const {
    return stateOf(element(value).promised);
}

std::string LevelDomain::detail(Value value, ValueStyle /*style*/) const {
    std::string text = textOf(element(value));
    return text == state(value).name ? std::string() : text;
}

std::vector<Value> LevelDomain::landmarks() const {
    std::vector<Value> values;
    for (const Level level : allLevels) {
        if (m_knowsSubgroups || (level != Level::Subgroup && level != Level::Quad)) {
            values.push_back(erase(level));
        }
    }
    return values;
}

std::optional<Uniformity> LevelDomain::read(const Domain& domain, Value value) {
    if (dynamic_cast<const LevelDomain*>(&domain) != nullptr) {
        return element(value);
    }
    if (domain.states().front().name != levelStates.front().name) {
        return {};
    }
    const std::string text = domain.text(value, ValueStyle::whole());
    for (const Level promised : allLevels) {
        for (const Level actual : allLevels) {
            if (isWithin(actual, promised) && text == textOf({promised, actual})) {
                return Uniformity(promised, actual);
            }
        }
    }
    return {};
}

} // namespace fixscope::divergence
