#pragma once

#include "core/analyses/framework/dense/name_cache.h"
#include "core/analyses/framework/dense/problem.h"
#include "core/ir/arithmetic.h"
#include "core/ir/variables.h"
#include "core/lattices/interval.h"
#include "core/lattices/shared_arrays.h"
#include "core/solver/sharing.h"

#include <map>

namespace fixscope::dense {

/// The lattice of interval analysis, and how it looks. A fact is `unreached`, at the bottom, or it
/// gives each variable an interval; an empty one if the variable holds no integer yet.
class IntervalStates : public Problem, public SharesMembers {
public:
    static constexpr Value unreached{0};

    IntervalStates(const Program& program, const Traits& traits);

    Value bottom(FunctionId /*function*/) const final { return unreached; }
    Value join(Value left, Value right) final;
    bool isAtMost(Value left, Value right) const final;
    Value widen(Value old, Value next) final;
    Value narrow(Value old, Value next) final;

    std::span<const State> states() const final;
    const State& state(Value value) const final;
    std::string detail(Value value, ValueStyle style) const final;
    std::vector<Value> landmarks() const final { return {unreached}; }
    std::optional<Value> parse(const Anchor& cell, std::string_view text) final;
    std::vector<std::string> members(Value value, std::optional<Value> except,
                                     std::size_t most) const final;
    std::size_t memberCount(Value value) const final;

    /// The bounds that a fact gives to the variable which an operation assigns.
    Interval boundsIn(Value fact, OperationId value) const {
        return variables.of(value) ? lookUp({fact}, variables.of(value)) : Interval();
    }

    // A member is a variable's position, in the high half, and the number of its interval.
    bool isSet(Value value) const final { return value != unreached; }
    std::vector<Member> membersBeyond(Value value, std::optional<Value> except,
                                      std::size_t most) const final;
    std::string memberText(Member member, Naming naming) const final;

protected:
    /// A fact on its way through a block. Only the last of its forms is worth storing.
    struct WorkingFact {
        Value base = unreached;
        std::map<VariableId, Interval> assigned = {};
    };

    Interval lookUp(const WorkingFact& fact, VariableId variable) const;
    /// The result is reached, even if the base is not.
    Value store(const WorkingFact& fact);
    /// Such as `i=[0,+inf]`. For the eye, a single value stands alone: `n=100`, `more=true`.
    std::string binding(VariableId variable, Interval interval, Naming naming) const;

    const Variables variables;
    const Table<OperationId, IntegerOperation> meanings;

private:
    using Handle = SharedArrays::Handle;

    /// Position 0 of an array is 1 in every fact that is reached.
    static std::uint32_t positionOf(VariableId variable) { return variable.value + 1; }
    static VariableId variableAt(std::uint32_t position) { return VariableId(position - 1); }
    static VariableId variableOf(Member member) {
        return variableAt(static_cast<std::uint32_t>(static_cast<std::uint64_t>(member) >> 32U));
    }
    Interval intervalOf(std::uint32_t number) const {
        return m_intervals[Intervals::Element{number}];
    }
    template <typename Operator>
    Value pointwise(Value left, Value right, SharedArrays::Keeps keeps, Operator apply);
    std::vector<std::string> bindings(Value value, Value except, Naming naming,
                                      std::size_t most) const;

    Intervals m_intervals;
    SharedArrays m_arrays;
    Table<VariableId, std::uint8_t> m_widths;
    mutable NameCache m_names;
};

} // namespace fixscope::dense
