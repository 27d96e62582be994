#include "core/storage/json_trace/trace_lattice.h"

#include "core/storage/json_trace/trace_names.h"
#include "core/storage/vocabulary.h"

#include <fmt/ranges.h>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t mostStates = 256;
constexpr std::size_t mostCoveringPairs = 512;

/// Returns the states of a lattice that declares none. The second is the default state.
std::vector<State> customaryStates(Ordering ordering) {
    switch (ordering) {
    case Ordering::Subset:
        return {{"empty", Tone::Absent}, {"some", Tone::Precise}};
    case Ordering::Superset:
        return {{"all", Tone::Absent}, {"some", Tone::Precise}, {"empty", Tone::Coarse}};
    case Ordering::Intervals:
        return {{"empty", Tone::Absent}, {"range", Tone::Precise}};
    default:
        return {{"unknown", Tone::Absent}, {"constant", Tone::Precise}, {"varying", Tone::Coarse}};
    }
}

Tone customaryTone(std::size_t position, std::size_t count) {
    if (position == 0 || position + 1 == count) {
        return position == 0 ? Tone::Absent : Tone::Coarse;
    }
    return 2 * position < count ? Tone::Precise : Tone::Partial;
}

} // namespace

TraceLattice::TraceLattice(StoredDomain& domain, const Record& record, TraceNames& names)
    : m_domain(domain), m_names(names), m_leavesReportOpen(!record.has("report")) {
    domain.ordering =
        orderingWords.parse(record.text("order", record.has("below") ? "listed" : "flat"));
    domain.howReported = reportWords.parse(record.text("report", "value"));
    domain.mark = record.text("fresh");
    readStates(record);
    for (const Json& landmark : record.list("landmarks")) {
        domain.landmarkValues.push_back(valueOf(landmark));
    }
    for (std::uint32_t state = 0; state < domain.states().size(); ++state) {
        if (!record.has("landmarks") && state != m_usualState) {
            domain.landmarkValues.push_back(intern({state, {}}));
        }
    }
    readOrder(record.list("below"));
}

void TraceLattice::readStates(const Record& record) {
    const auto states = record.list("states");
    if (states.size() > mostStates) {
        throw InputError("a lattice may have 256 states at most");
    }
    for (const Json& state : states) {
        if (state.is_object()) {
            m_domain.addState(Record(state).text("name"),
                              toneWords.parse(Record(state).text("tone")));
        } else {
            m_domain.addState(Record::textOf(state, "states"),
                              customaryTone(m_domain.states().size(), states.size()));
        }
    }
    if (states.empty()) {
        for (const State& state : customaryStates(m_domain.ordering)) {
            m_domain.addState(std::string(state.name), state.tone);
        }
        m_usualState = 1;
    }
    if (record.has("usual")) {
        m_usualState = stateNamed(record.text("usual"));
    }
}

void TraceLattice::readOrder(std::span<const Json> pairs) {
    if (pairs.size() > mostCoveringPairs) {
        throw InputError("`below` may have 512 pairs at most");
    }
    std::map<Value, std::vector<Value>> above;
    for (const Json& pair : pairs) {
        if (!pair.is_array() || pair.size() != 2) {
            throw InputError("each item of `below` should be [LOWER, HIGHER]");
        }
        const Value lower = valueOf(pair[0]);
        above[lower].push_back(valueOf(pair[1]));
    }
    for (const auto& [lower, covers] : above) {
        for (std::vector<Value> pending = covers; !pending.empty();) {
            const Value higher = pending.back();
            pending.pop_back();
            const auto next = above.find(higher);
            if (m_domain.exceptions.try_emplace({lower, higher}, true).second &&
                next != above.end()) {
                pending.insert(pending.end(), next->second.begin(), next->second.end());
            }
        }
    }
}

std::uint32_t TraceLattice::stateNamed(const std::string& name) const {
    if (const auto state = m_domain.findState(name)) {
        return *state;
    }
    std::vector<std::string_view> names;
    std::ranges::transform(m_domain.states(), std::back_inserter(names), &State::name);
    throw InputError(fmt::format("`{}` is not a state of this lattice, which has {}", name,
                                 fmt::join(names, ", ")));
}

Value TraceLattice::valueOf(const Json& json) {
    if (json.is_object()) {
        const Record record(json);
        StoredValue value{stateNamed(record.text("state")), record.text("detail")};
        if (record.has("shown")) {
            value.shown = record.text("shown");
        }
        for (const Json& item : record.list("links")) {
            const Record link(item);
            value.links.push_back({m_names.operation(link.text("scope"), link.text("id")),
                                   link.text("label"), link.text("group")});
        }
        return intern(std::move(value), record.text("variant"));
    }
    std::string text;
    if (json.is_array() && m_domain.ordering == Ordering::Intervals && json.size() == 2) {
        text = fmt::format("[{}, {}]", Record::textOf(json[0], "value"),
                           Record::textOf(json[1], "value"));
    } else if (json.is_array()) {
        std::set<std::string> members;
        for (const Json& member : json) {
            members.insert(Record::textOf(member, "value"));
        }
        text = fmt::format("{}", fmt::join(members, " "));
    } else {
        text = Record::textOf(json, "value");
    }
    if (text.empty()) {
        return intern({m_domain.findState("empty").value_or(m_usualState.value_or(0)), {}});
    }
    if (!m_usualState || (!json.is_array() && m_domain.findState(text))) {
        return intern({stateNamed(text), {}});
    }
    return intern({*m_usualState, std::move(text)});
}

Value TraceLattice::intern(StoredValue value, const std::string& variant) {
    const auto [found, isNew] =
        m_values.try_emplace(static_cast<char>(value.state) + variant + '\n' + value.detail,
                             static_cast<Value>(m_domain.values.size()));
    if (isNew) {
        m_domain.values.push_back(std::move(value));
    }
    return found->second;
}

} // namespace fixscope
