#include "core/storage/json_trace/lattice_writer.h"

#include "core/storage/vocabulary.h"

namespace fixscope {

ObjectText mention(Keys& keys, OperationId operation) {
    ObjectText object;
    object.textIfAny("scope", keys.scopeOf(operation)).text("id", keys.nameOf(operation));
    return object;
}

std::vector<WrittenSize> writtenSizes(const StoredDomain& domain) {
    constexpr std::size_t bytesOfLink = 40;
    std::vector<WrittenSize> sizes;
    for (const StoredValue& value : domain.values) {
        WrittenSize size =
            value.base ? sizes[static_cast<std::size_t>(*value.base)] : WrittenSize();
        size.firstTime += value.links.size() * bytesOfLink;
        if (value.set) {
            const auto [gained, lost] = domain.sets.between(domain.baseSet(value), *value.set);
            for (const Powerset::Item member : gained) {
                size.eachTime += domain.sets.members()[member].printed.size() + 1;
            }
            for (const Powerset::Item member : lost) {
                size.eachTime -= domain.sets.members()[member].printed.size() + 1;
            }
        } else {
            size.eachTime = value.detail.size();
        }
        sizes.push_back(size);
    }
    return sizes;
}

LatticeWriter::LatticeWriter(const StoredDomain& domain, std::size_t number, Keys& keys)
    : m_domain(domain), m_number(std::to_string(number)), m_keys(keys),
      m_isIntroduced(domain.values.size()) {
    std::vector<std::size_t> detailed(domain.states().size());
    // Values are counted by the hash of their detail. A collision costs only a needless variant.
    std::vector<std::unordered_map<std::size_t, std::uint32_t>> alike(detailed.size());
    for (std::uint32_t position = 0; const StoredValue& value : domain.values) {
        const std::string detail = domain.detail(Value{position++}, ValueStyle::printed());
        m_variants.push_back(alike[value.state][std::hash<std::string>()(detail)]++);
        detailed[value.state] += detail.empty() ? 0 : 1;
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
    const std::string detail = m_domain.detail(handle, ValueStyle::printed());
    const std::string_view state = m_domain.state(handle).name;
    const auto position = static_cast<std::size_t>(handle);
    const bool isNew = !m_isIntroduced[position];
    m_isIntroduced[position] = true;
    const StoredValue& value = m_domain.at(handle);
    std::optional<std::string> shown;
    if (isNew) {
        shown = value.set && !detail.empty() ? m_domain.detail(handle, ValueStyle::upTo(shownWidth))
                                             : value.shown;
    }
    const std::vector<Link> links = isNew ? m_domain.links(handle) : std::vector<Link>();

    const bool isPlain = !shown && links.empty() && m_variants[position] == 0;
    if (isPlain && detail.empty()) {
        return quote(state);
    }
    if (isPlain && value.state == m_usualState && !m_domain.findState(detail)) {
        return quote(detail);
    }
    ObjectText object;
    object.text("state", state).textIfAny("detail", detail);
    if (m_variants[position] > 0) {
        object.json("variant", std::to_string(m_variants[position]));
    }
    if (shown) {
        object.text("shown", *shown);
    }
    object.list("links", links, [&](const Link& link) {
        return mention(m_keys, link.operation)
            .textIfAny("label", link.label)
            .textIfAny("group", link.group)
            .done();
    });
    return object.done();
}

} // namespace fixscope
