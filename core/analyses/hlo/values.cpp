#include "core/analyses/hlo/values.h"

#include "core/analyses/hlo/dataflow_rules.h"
#include "core/ir/lookup.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::hlo_dataflow {
namespace {

using Form = ValueSet::Form;

constexpr State unknownState{"unknown", Tone::Absent};
constexpr std::array<State, 4> valueStates{
    {unknownState, {"defines", Tone::Precise}, {"forwards", Tone::Partial}, {"phi", Tone::Coarse}}};

class ValueDomain final : public LatticeDomain<ValueSets> {
public:
    ValueDomain(const hlo::Module& module, std::shared_ptr<ValueStore> store, bool numbersPhis,
                Report report)
        : m_module(module), m_store(*store), m_numbersPhis(numbersPhis), m_report(report) {
        lattice.store = std::move(store);
    }

    Report report() const override { return m_report; }
    std::span<const State> states() const override { return valueStates; }
    std::vector<Value> landmarks() const override { return {erase(ValueSet())}; }
    std::string_view freshMark() const override { return m_numbersPhis ? "#" : ""; }

    const State& state(Value value) const override {
        const ValueSet set = element(value);
        if (set.form() == Form::Own) {
            return valueStates[m_store.isPhi(set.only()) ? 3 : 1];
        }
        return valueStates[set == ValueSet() ? 0 : 2];
    }

    /// Printed facts give the names alone. A short text is for a chip or a
    /// sentence, where a position's own name would say nothing and a phi should stand out.
    std::string detail(Value value, ValueStyle style) const override {
        const ValueSet set = element(value);
        const bool isShort = !style.isPrinted;
        if (isShort && set.form() == Form::Own) {
            return !m_store.isPhi(set.only()) ? "new"
                   : m_numbersPhis            ? "phi" + mark(set.only())
                                              : "phi";
        }
        if (isShort && set == ValueSet::nothing()) {
            return "nothing";
        }
        if (isShort && set.only() && m_store.isPhi(set.only())) {
            return oneLine("phi " + name(set.only()), style.limit);
        }
        const std::vector<Definition> members = m_store.members(set);
        std::vector<std::string> names;
        for (const Definition member :
             std::span(members).first(std::min(members.size(), style.limit))) {
            names.push_back(name(member));
        }
        std::ranges::sort(names);
        return oneLine(fmt::to_string(fmt::join(names, " ")), style.limit);
    }

    std::vector<Link> links(Value value) const override {
        std::vector<Link> links;
        for (const Definition member : m_store.members(element(value))) {
            const hlo::Position& position = m_module.positions[m_store.positionOf(member)];
            links.push_back({position.operation, m_module.shapeIndices[position.index], {}});
        }
        return links;
    }

    /// A pin names positions. It stands for the values that those would define.
    std::optional<Value> parse(const Anchor& cell, std::string_view text) override {
        if (text == unknownState.name) {
            return erase(ValueSet());
        }
        std::vector<Definition> members;
        while (!text.empty()) {
            const std::string_view word = text.substr(0, text.find(' '));
            text.remove_prefix(std::min(word.size() + 1, text.size()));
            if (word.empty()) {
                continue;
            }
            const hlo::PositionId position = findPosition(word, cell.operation);
            if (!position) {
                return {};
            }
            members.emplace_back(position.value);
        }
        return members.empty() ? std::optional<Value>() : erase(m_store.setOf(std::move(members)));
    }

private:
    std::string mark(Definition phi) const {
        return fmt::format("#{}", m_store.phiNumber(phi) + 1);
    }

    std::string name(Definition definition) const {
        const bool isMarked = m_numbersPhis && m_store.isPhi(definition);
        return m_module.positionName(m_store.positionOf(definition)) +
               (isMarked ? mark(definition) : "");
    }

    /// A name is looked for beside `neighbour` first.
    hlo::PositionId findPosition(std::string_view word, OperationId neighbour) const {
        const std::string_view id = word.substr(0, word.find('{'));
        const std::string_view index = id == word ? "{}" : word.substr(id.size());
        const auto nearby = m_module.functions[m_module.computationOf(neighbour)].operations;
        const auto found = std::ranges::find_if(nearby, [&](OperationId operation) {
            return m_module.operations[operation].hasResult &&
                   m_module.id(operation) == withoutSigil(id);
        });
        const OperationId operation = found == nearby.end() ? findOperation(m_module, id) : *found;
        return m_module.positionAt(operation, index);
    }

    const hlo::Module& m_module;
    ValueStore& m_store;
    bool m_numbersPhis;
    Report m_report;
};

std::pair<ValueSet, const Rule*> firstValue(const hlo::Module& module, const hlo::Flow& flow,
                                            hlo::PositionId position) {
    const ValueSet own = ValueSet::own(Definition(position.value));
    const OperationId operation = module.positions[position].operation;
    switch (flow.role(position)) {
    case hlo::Flow::Role::Forwards:
    case hlo::Flow::Role::Merges:
        return {ValueSet(), &notArrived};
    case hlo::Flow::Role::Loses:
        return {ValueSet::nothing(), &lost};
    default:
        if (module.opcode(operation) == hlo::Opcode::Parameter) {
            const bool isCalled = !module.callSites[module.computationOf(operation)].empty();
            return {own, isCalled ? &kernelInput : &input};
        }
        return {own, module.shapeOf(position).isTuple() ? &definesTuple : &defines};
    }
}

} // namespace

ValueCells::ValueCells(Solver& solver, const Request& request, bool numbersPhis,
                       const hlo::Schedule* schedule)
    : module(request.program.require<hlo::Module>()),
      flow(module, request.followsUpstream(), schedule),
      store(std::make_shared<ValueStore>(module)),
      cells{solver, request,
            solver.addDomain<ValueDomain>(module, store, numbersPhis, Domain::Report::WithValue),
            solver.addDomain<ValueDomain>(module, store, numbersPhis, Domain::Report::Nothing),
            [this](hlo::PositionId position) { return firstValue(module, flow, position); }} {}

const Rule& ValueCells::forwardingRule(hlo::PositionId position) const {
    if (module.opcode(module.positions[position].operation) == hlo::Opcode::Select) {
        return selects;
    }
    return flow.isShared(position) ? gathers : forwards;
}

Definition ValueStore::addPhi(hlo::PositionId position) {
    m_phis.push_back({position});
    return phiNumbered(m_phis.size() - 1);
}

hlo::PositionId ValueStore::positionOf(Definition definition) const {
    return isPhi(definition) ? m_phis[phiNumber(definition)].position
                             : hlo::PositionId(definition.value);
}

bool ValueStore::lessOrEqual(ValueSet left, ValueSet right) const {
    if (left.empty() || right.empty()) {
        return left == ValueSet() || left == right || !right.empty();
    }
    const auto highestOnlyIn = [&](ValueSet one, ValueSet other) {
        std::vector<Definition> difference;
        std::ranges::set_difference(members(one), members(other), std::back_inserter(difference));
        std::int64_t highest = -1;
        for (const Definition definition : difference) {
            const std::uint32_t height =
                isPhi(definition) ? m_phis[phiNumber(definition)].height : 0;
            highest = std::max<std::int64_t>(highest, height);
        }
        return highest;
    };
    const std::int64_t highest = highestOnlyIn(left, right);
    return highest < 0 || highest < highestOnlyIn(right, left);
}

ValueSet ValueStore::setOf(std::vector<Definition> definitions) {
    std::ranges::sort(definitions);
    definitions.erase(std::unique(definitions.begin(), definitions.end()), definitions.end());
    if (definitions.size() <= 1) {
        return definitions.empty() ? ValueSet::nothing() : ValueSet::single(definitions.front());
    }
    const auto [entry, isNew] = m_listNumbers.try_emplace(std::move(definitions), m_lists.size());
    if (isNew) {
        m_lists.push_back(&entry->first);
    }
    return {Form::Several, entry->second};
}

void ValueStore::appendMembers(ValueSet set, std::vector<Definition>& definitions) const {
    if (set.only()) {
        definitions.push_back(set.only());
    } else if (set.form() == Form::Several) {
        const std::vector<Definition>& list = *m_lists[set.payload()];
        definitions.insert(definitions.end(), list.begin(), list.end());
    }
}

std::vector<Definition> ValueStore::members(ValueSet set) const {
    std::vector<Definition> definitions;
    appendMembers(set, definitions);
    return definitions;
}

ValueSet ValueStore::unite(std::span<const ValueSet> sets) {
    // Many call sites often pass the same large set, and it is worth going through only once.
    std::vector<ValueSet> distinct;
    for (const ValueSet set : sets) {
        if (set != ValueSet()) {
            distinct.push_back(set.forwarded());
        }
    }
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    ValueSet united = distinct.empty() ? ValueSet() : distinct.front();
    if (distinct.size() > 1) {
        std::vector<Definition> definitions;
        for (const ValueSet set : distinct) {
            appendMembers(set, definitions);
        }
        united = setOf(std::move(definitions));
    }
    return united == sets.front().forwarded() ? sets.front() : united;
}

} // namespace fixscope::hlo_dataflow
