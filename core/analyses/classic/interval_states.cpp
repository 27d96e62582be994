#include "core/analyses/classic/interval_states.h"

#include "core/support/error.h"

#include <charconv>
#include <fmt/format.h>

namespace fixscope::dense {
namespace {

constexpr std::array<State, 2> reachStates{{{"unreached"}, {"reached", Tone::Precise}}};

SharedArrays::Handle arrayOf(Value value) {
    return std::bit_cast<SharedArrays::Handle>(value);
}

/// Whatever passes `i < n` is at most one below the largest integer, so those bounds are common.
std::array<std::pair<std::string_view, std::int64_t>, 4> namedBounds(Interval range) {
    return {{{"-inf", range.low},
             {"+inf", range.high},
             {"min+1", range.low + 1},
             {"max-1", range.high - 1}}};
}

std::optional<std::int64_t> parseBound(std::string_view text, Interval range) {
    for (const auto& [name, value] : namedBounds(range)) {
        if (text == name) {
            return value;
        }
    }
    std::int64_t bound = 0;
    const char* end = text.data() + text.size();
    const auto [last, error] = std::from_chars(text.data(), end, bound);
    return error == std::errc() && last == end ? std::optional(bound) : std::nullopt;
}

/// Reads `[LOW,HIGH]` or one value. The result is empty if the text is anything else.
Interval parseInterval(std::string_view text, Interval range) {
    const std::size_t comma = text.find(',');
    if (!text.starts_with('[') || !text.ends_with(']') || comma == std::string_view::npos) {
        const auto only = parseBound(text == "true" ? "1" : text == "false" ? "0" : text, range);
        return only ? range.meet(Interval::of(*only)) : Interval();
    }
    const auto low = parseBound(text.substr(1, comma - 1), range);
    const auto high = parseBound(text.substr(comma + 1, text.size() - comma - 2), range);
    return low && high ? range.meet({*low, *high}) : Interval();
}

} // namespace

IntervalStates::IntervalStates(const Program& program, const Traits& traits)
    : Problem(program, traits), variables(program), meanings(integerOperations(program)),
      m_arrays(variables.bound() + std::size_t{1}), m_widths(variables.bound(), 0),
      m_names(variables.bound()) {
    for (const OperationId operation : program.operations.ids()) {
        if (const VariableId variable = variables.of(operation)) {
            m_widths[variable] = std::max(m_widths[variable], meanings[operation].width);
        }
    }
}

template <typename Operator>
Value IntervalStates::pointwise(Value left, Value right, SharedArrays::Keeps keeps,
                                Operator apply) {
    const auto both = [&](std::uint32_t position, std::uint32_t a, std::uint32_t b) {
        const Interval declared = Interval::ofWidth(m_widths[variableAt(position)]);
        // In Bril a copy may carry a number into a variable that is declared otherwise.
        const bool fits = declared.contains(intervalOf(a).join(intervalOf(b)));
        const Interval range = fits ? declared : Interval::ofWidth(64);
        return static_cast<std::uint32_t>(
            m_intervals.of(apply(intervalOf(a), intervalOf(b), range)));
    };
    return std::bit_cast<Value>(m_arrays.combine(arrayOf(left), arrayOf(right), keeps, both));
}

Value IntervalStates::join(Value left, Value right) {
    return pointwise(left, right, {}, [](Interval a, Interval b, Interval) { return a.join(b); });
}

Value IntervalStates::widen(Value old, Value next) {
    return pointwise(old, next, {},
                     [](Interval a, Interval b, Interval range) { return a.widen(b, range); });
}

Value IntervalStates::narrow(Value old, Value next) {
    return pointwise(old, next, {.leftAlone = false, .rightAlone = false},
                     [](Interval a, Interval b, Interval range) { return a.narrow(b, range); });
}

bool IntervalStates::isAtMost(Value left, Value right) const {
    return m_arrays.allDifferences(arrayOf(left), arrayOf(right),
                                   [&](std::uint32_t, std::uint32_t a, std::uint32_t b) {
                                       return b != 0 && intervalOf(b).contains(intervalOf(a));
                                   });
}

Interval IntervalStates::lookUp(const WorkingFact& fact, VariableId variable) const {
    const auto found = fact.assigned.find(variable);
    return found != fact.assigned.end()
               ? found->second
               : intervalOf(m_arrays.at(arrayOf(fact.base), positionOf(variable)));
}

Value IntervalStates::store(const WorkingFact& fact) {
    std::vector<SharedArrays::Entry> entries{{0, 1}};
    for (const auto& [variable, interval] : fact.assigned) {
        entries.push_back(
            {positionOf(variable), static_cast<std::uint32_t>(m_intervals.of(interval))});
    }
    return std::bit_cast<Value>(m_arrays.with(arrayOf(fact.base), entries));
}

std::span<const State> IntervalStates::states() const {
    return reachStates;
}

const State& IntervalStates::state(Value value) const {
    return reachStates[value == unreached ? 0 : 1];
}

std::string IntervalStates::binding(VariableId variable, Interval interval, Naming naming) const {
    const Interval range = Interval::ofWidth(m_widths[variable]);
    if (naming == Naming::Friendly && interval.low == interval.high) {
        const bool isTruth = m_widths[variable] == 1 && range.contains(interval);
        return variables.name(variable, naming) + '=' +
               (isTruth ? fmt::to_string(interval.low != 0) : fmt::to_string(interval.low));
    }
    const auto text = [&](std::int64_t bound) {
        if (m_widths[variable] > 1 && interval.low != interval.high) {
            for (const auto& [name, value] : namedBounds(range)) {
                if (value == bound && (naming == Naming::Friendly || name.ends_with("inf"))) {
                    return std::string(name);
                }
            }
        }
        return std::to_string(bound);
    };
    return fmt::format("{}=[{},{}]", variables.name(variable, naming), text(interval.low),
                       text(interval.high));
}

std::vector<IntervalStates::Member>
IntervalStates::membersBeyond(Value value, std::optional<Value> except, std::size_t most) const {
    std::vector<Member> found;
    m_arrays.allDifferences(arrayOf(value), arrayOf(except.value_or(unreached)),
                            [&](std::uint64_t position, std::uint32_t interval, std::uint32_t) {
                                if (position != 0) {
                                    found.push_back(Member{position << 32U | interval});
                                }
                                return found.size() < most;
                            });
    return found;
}

std::string IntervalStates::memberText(Member member, Naming naming) const {
    return binding(variableOf(member), intervalOf(static_cast<std::uint32_t>(member)), naming);
}

std::vector<std::string> IntervalStates::bindings(Value value, Value except, Naming naming,
                                                  std::size_t most) const {
    std::vector<std::uint32_t> bound;
    for (const Member member : membersBeyond(value, except, NameCache::consideredFor(most))) {
        bound.push_back(variableOf(member).value);
    }
    // With the sign, so that the bindings come out in byte order as wholes.
    const auto make = [&](std::uint32_t id) {
        return variables.name(VariableId(id), naming) + '=';
    };
    std::vector<std::string> texts;
    for (const auto& [name, id] : m_names.sorted(bound, naming, most, make)) {
        texts.push_back(binding(VariableId(id), lookUp({value}, VariableId(id)), naming));
    }
    return texts;
}

std::vector<std::string> IntervalStates::members(Value value, std::optional<Value> except,
                                                 std::size_t most) const {
    return bindings(value, except.value_or(unreached), Naming::Friendly, most);
}

std::size_t IntervalStates::memberCount(Value value) const {
    std::size_t count = 0;
    m_arrays.allDifferences(arrayOf(value), Handle::Zeros,
                            [&](std::uint32_t position, std::uint32_t, std::uint32_t) {
                                count += position != 0 ? 1 : 0;
                                return true;
                            });
    return count;
}

std::string IntervalStates::detail(Value value, ValueStyle style) const {
    if (value == unreached) {
        return std::string(reachStates.front().name);
    }
    return spell(
        bindings(value, unreached, dense::namingOf(style), NameCache::enoughFor(style.limit)),
        style);
}

std::optional<Value> IntervalStates::parse(const Anchor& cell, std::string_view text) {
    if (text == reachStates.front().name) {
        return unreached;
    }
    std::map<std::string, VariableId, std::less<>> byName;
    for (const OperationId operation :
         program.functions[program.functionOf(cell.operation)].operations) {
        if (const VariableId variable = variables.of(operation)) {
            byName.try_emplace(variables.name(variable, Naming::Friendly), variable);
            byName[variables.name(variable, Naming::Ids)] = variable;
        }
    }
    WorkingFact fact;
    for (const std::string_view member : membersIn(text == reachStates.back().name ? "" : text)) {
        const std::size_t equals = member.rfind('=');
        const auto found = byName.find(member.substr(0, equals));
        if (found != byName.end()) {
            fact.assigned[found->second] = parseInterval(
                member.substr(equals + 1), Interval::ofWidth(m_widths[found->second]));
        }
        if (found == byName.end() || fact.assigned[found->second].empty()) {
            throw InputError(fmt::format(
                "`{}` should be an integer variable and its bounds, such as x=[0,+inf]", member));
        }
    }
    return store(fact);
}

} // namespace fixscope::dense
