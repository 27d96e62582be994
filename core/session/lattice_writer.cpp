#include "core/session/lattice_writer.h"

#include "core/session/vocabulary.h"

namespace fixscope {

ObjectText mention(Keys& keys, OperationId operation) {
    ObjectText object;
    object.textIfAny("scope", keys.scopeOf(operation)).text("id", keys.nameOf(operation));
    return object;
}

LatticeWriter::LatticeWriter(const StoredDomain& domain, std::size_t number, Keys& keys)
    : m_domain(domain), m_number(std::to_string(number)), m_keys(keys),
      m_isIntroduced(domain.values.size()) {
    std::vector<std::size_t> detailed(domain.states().size());
    std::vector<std::unordered_map<std::string_view, std::uint32_t>> alike(detailed.size());
    for (const StoredValue& value : domain.values) {
        m_variants.push_back(alike[value.state][value.detail]++);
        detailed[value.state] += value.detail.empty() ? 0 : 1;
    }
    if (const auto most = std::ranges::max_element(detailed); *most > 0) {
        m_usualState = static_cast<std::uint32_t>(most - detailed.begin());
    }
}

ObjectText LatticeWriter::declaration() {
    const auto stateText = [](const State& state) {
        return ObjectText()
            .text("name", state.name)
            .text("tone", toneWords.wordFor(state.tone))
            .done();
    };
    return ObjectText()
        .json("lattice", m_number)
        .text("order", orderingWords.wordFor(m_domain.ordering))
        .text("report", reportWords.wordFor(m_domain.report()))
        .list("states", m_domain.states(), stateText)
        .textIfAny("usual", m_usualState ? m_domain.states()[*m_usualState].name : "")
        .textIfAny("fresh", m_domain.mark)
        .list("landmarks", m_domain.landmarkValues, [&](Value value) { return text(value); });
}

ObjectText LatticeWriter::exception(std::pair<Value, Value> pair, bool holds) {
    return ObjectText()
        .list("ordered", std::array{pair.first, pair.second},
              [&](Value value) { return text(value); })
        .json("lattice", m_number)
        .json("holds", holds ? "true" : "false");
}

std::string LatticeWriter::text(Value handle) {
    const StoredValue& value = m_domain.at(handle);
    const std::string_view state = m_domain.state(handle).name;
    const auto position = static_cast<std::size_t>(handle);
    const bool hasNews = !m_isIntroduced[position] && (value.shown || !value.links.empty());
    m_isIntroduced[position] = true;
    const bool isPlain = !hasNews && m_variants[position] == 0;
    if (isPlain && value.detail.empty()) {
        return quote(state);
    }
    if (isPlain && value.state == m_usualState && !m_domain.findState(value.detail)) {
        return quote(value.detail);
    }
    ObjectText object;
    object.text("state", state).textIfAny("detail", value.detail);
    if (m_variants[position] > 0) {
        object.json("variant", std::to_string(m_variants[position]));
    }
    if (hasNews && value.shown) {
        object.text("shown", *value.shown);
    }
    if (hasNews) {
        object.list("links", value.links, [&](const Link& link) {
            return mention(m_keys, link.operation)
                .textIfAny("label", link.label)
                .textIfAny("group", link.group)
                .done();
        });
    }
    return object.done();
}

} // namespace fixscope
