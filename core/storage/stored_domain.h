#pragma once

#include "core/solver/sharing.h"
#include "core/storage/stored_sets.h"

#include <deque>
#include <map>

namespace fixscope {

/// How the order of two values follows from their words.
enum class Ordering : std::uint8_t {
    Flat,      ///< By their states, from the bottom up. Two values of one state are unordered.
    Subset,    ///< Their details are sets, and the smaller is lower.
    Superset,  ///< The larger is lower.
    Intervals, ///< Their details are "[LOW, HIGH]" or a number, and the narrower is lower.
    Listed,    ///< It does not: only the exceptions order them.
};

struct StoredValue {
    std::uint32_t state = 0;
    /// The text that `solve` prints for the value.
    std::string detail;
    /// The text that views show, if it differs from `detail`.
    std::optional<std::string> shown = {};
    std::vector<Link> links = {};
    /// A value that is a set has this instead of the two texts.
    std::optional<StoredSets::Set> set = {};
    /// An earlier value that this one is stored relative to. A set is stored as its difference from
    /// the base, and any other value has the base's links before its own.
    std::optional<Value> base = {};

    bool hasDetail() const { return set ? *set != Powerset::bottom() : !detail.empty(); }
};

/// No view shows this many characters of a value.
constexpr std::size_t shownWidth = 600;

/// A lattice that is data: what is left of one when the analysis that made it is not at hand.
class StoredDomain final : public Domain, public SharesMembers {
public:
    Report howReported = Report::WithValue;
    Ordering ordering = Ordering::Flat;
    std::string mark;
    /// A Value of this lattice is an index into this list.
    std::vector<StoredValue> values;
    StoredSets sets;
    std::vector<Value> landmarkValues;
    /// Whether the first is below the second, for pairs that `ordering` would get wrong.
    std::map<std::pair<Value, Value>, bool> exceptions;

    void addState(std::string name, Tone tone) {
        m_states.push_back({m_stateNames.emplace_back(std::move(name)), tone});
    }
    std::optional<std::uint32_t> findState(std::string_view name) const;
    const StoredValue& at(Value value) const { return values[static_cast<std::size_t>(value)]; }
    /// Returns the set of the value's base, from which its own set is stored as a difference.
    StoredSets::Set baseSet(const StoredValue& value) const { return setOf(value.base); }

    Report report() const override { return howReported; }
    std::span<const State> states() const override { return m_states; }
    const State& state(Value value) const override { return m_states[at(value).state]; }
    std::string detail(Value value, ValueStyle style) const override;
    bool lessOrEqual(Value left, Value right) const override;
    std::vector<Value> landmarks() const override { return landmarkValues; }
    std::vector<Link> links(Value value) const override;
    std::string_view freshMark() const override { return mark; }

    bool isSet(Value value) const override { return at(value).set.has_value(); }
    std::vector<Member> membersBeyond(Value value, std::optional<Value> except,
                                      std::size_t most) const override;
    std::string memberText(Member member, Naming naming) const override;

private:
    StoredSets::Set setOf(std::optional<Value> value) const {
        return value ? at(*value).set.value_or(Powerset::bottom()) : Powerset::bottom();
    }
    bool includes(Value whole, Value part) const;

    std::deque<std::string> m_stateNames;
    std::vector<State> m_states;
};

/// Rules that are data. Their addresses never change.
class StoredRules {
public:
    const Rule& add(std::string name, std::string brief, std::string sentence, Rule::Role role) {
        return m_rules.emplace_back(
            Rule{keep(std::move(name)), keep(std::move(brief)), keep(std::move(sentence)), role});
    }
    std::size_t size() const { return m_rules.size(); }
    const Rule& operator[](std::size_t position) const { return m_rules[position]; }

private:
    std::string_view keep(std::string text) { return m_texts.emplace_back(std::move(text)); }

    std::deque<std::string> m_texts;
    std::deque<Rule> m_rules;
};

} // namespace fixscope
