#include "core/analyses/framework/dense/set_problem.h"

#include "core/support/error.h"

#include <fmt/format.h>
#include <ranges>

namespace fixscope::dense {
namespace {

constexpr std::array<State, 2> mayStates{{{"empty"}, {"not empty", Tone::Precise}}};
constexpr std::array<State, 3> mustStates{
    {{"everything", Tone::Partial}, {"some", Tone::Precise}, {"empty", Tone::Coarse}}};

/// Past this many, the items that a variable kills are made into a set once, and shared.
constexpr std::size_t fewVictims = 16;

} // namespace

SetProblem::SetProblem(const Program& program, const Traits& traits, Paths paths, Terms terms)
    : Problem(program, traits), variables(program), m_paths(paths), m_terms(terms),
      m_sets(itemBound()), m_summaries(program.blocks.size()), m_onEdge(program.edges.size()),
      m_bottoms(program.functions.size()), m_boundaries(program.functions.size()),
      m_names(itemBound()) {}

Value SetProblem::join(Value left, Value right) {
    return erased(m_paths == Paths::Some ? m_sets.join(setOf(left), setOf(right))
                                         : m_sets.meet(setOf(left), setOf(right)));
}

bool SetProblem::isAtMost(Value left, Value right) const {
    return m_paths == Paths::Some ? m_sets.lessOrEqual(setOf(left), setOf(right))
                                  : m_sets.lessOrEqual(setOf(right), setOf(left));
}

Value SetProblem::transfer(BlockId block, Value entering) {
    const auto [gen, kill] = m_summaries[block];
    return erased(m_sets.join(gen, m_sets.minus(setOf(entering), kill)));
}

Value SetProblem::cross(EdgeId edge, Value leaving) {
    return erased(m_sets.join(setOf(leaving), m_onEdge[edge]));
}

// From single instructions to whole blocks.

std::vector<OperationId> SetProblem::instructions(FunctionId function) const {
    std::vector<OperationId> found;
    for (const OperationId operation : program.functions[function].operations) {
        if (variables.isInstruction(operation)) {
            found.push_back(operation);
        }
    }
    return found;
}

void SetProblem::generate(OperationId instruction, Item item) {
    m_eventList.push_back({instruction, ItemId(item), {}});
}

void SetProblem::assign(OperationId instruction, VariableId variable) {
    if (variable) {
        m_eventList.push_back({instruction, {}, variable});
    }
}

void SetProblem::prepare(std::span<const FunctionId> functions) {
    for (const FunctionId function : functions) {
        const std::size_t earlier = m_eventList.size();
        describe(function);
        m_boundaries[function] = m_sets.of(std::exchange(m_boundaryItems, {}));
        if (m_paths == Paths::All) {
            std::vector<Item> all;
            for (const Event& event : std::span(m_eventList).subspan(earlier)) {
                if (event.generated) {
                    all.push_back(event.generated.value);
                }
            }
            m_fullSets.insert(m_bottoms[function] = m_sets.of(std::move(all)));
        }
    }
    index();
    Table<VariableId, BlockId> lastAssignedIn(variables.bound());
    for (const BlockId block : program.blocks.ids()) {
        m_summaries[block] = summarise(block, lastAssignedIn);
    }
}

void SetProblem::index() {
    if (!isForward()) {
        std::ranges::reverse(m_eventList);
    }
    m_events = Lists<BlockId, Event>(program.blocks.size(), [&](auto add) {
        for (const Event& event : m_eventList) {
            add(program.operations[event.instruction].block, event);
        }
    });
    m_victims = Lists<VariableId, Item>(variables.bound(), [&](auto add) {
        for (const auto& [item, variable] : m_dependences) {
            add(variable, item);
        }
    });
    m_killers = Lists<ItemId, VariableId>(itemBound(), [&](auto add) {
        for (const auto& [item, variable] : m_dependences) {
            add(ItemId(item), variable);
        }
    });
    const Lists<EdgeId, Item> onEdge(program.edges.size(), [&](auto add) {
        for (const auto& [edge, item] : m_edgeItems) {
            add(edge, item);
        }
    });
    for (const EdgeId edge : program.edges.ids()) {
        m_onEdge[edge] = m_sets.of({onEdge[edge].begin(), onEdge[edge].end()});
    }
    m_free = m_sets.of(std::move(m_freeItems));
    m_eventList = decltype(m_eventList)();
    m_dependences = decltype(m_dependences)();
    m_edgeItems = decltype(m_edgeItems)();
}

/// Going against the flow, an item is in `gen` unless an assignment already passed kills it.
SetProblem::Summary SetProblem::summarise(BlockId block,
                                          Table<VariableId, BlockId>& lastAssignedIn) {
    const auto isAssigned = [&](VariableId variable) { return lastAssignedIn[variable] == block; };
    std::vector<Item> generated;
    std::vector<Item> killed;
    Set manyKilled = Powerset::bottom();
    for (const Event& event : std::views::reverse(m_events[block])) {
        if (event.generated) {
            if (std::ranges::none_of(m_killers[event.generated], isAssigned)) {
                generated.push_back(event.generated.value);
            }
        } else if (std::exchange(lastAssignedIn[event.assigned], block) != block) {
            const auto victims = m_victims[event.assigned];
            if (victims.size() <= fewVictims) {
                killed.insert(killed.end(), victims.begin(), victims.end());
                continue;
            }
            const auto [shared, isNew] = m_victimSets.try_emplace(event.assigned.value);
            if (isNew) {
                shared->second = m_sets.of({victims.begin(), victims.end()});
            }
            manyKilled = m_sets.join(manyKilled, shared->second);
        }
    }
    return {m_sets.of(std::move(generated)), m_sets.join(manyKilled, m_sets.of(std::move(killed)))};
}

// How sets look.

std::span<const State> SetProblem::states() const {
    return m_paths == Paths::Some ? std::span<const State>(mayStates) : mustStates;
}

const State& SetProblem::state(Value value) const {
    const bool isEmpty = setOf(value) == Powerset::bottom();
    if (m_paths == Paths::Some) {
        return mayStates[isEmpty ? 0 : 1];
    }
    return mustStates[isEmpty ? 2 : m_fullSets.contains(setOf(value)) ? 0 : 1];
}

std::vector<std::string> SetProblem::names(std::span<const Item> items, Naming naming,
                                           std::size_t most) const {
    const auto make = [&](Item item) { return nameOf(item, naming); };
    std::vector<std::string> found;
    for (const auto& [name, item] : m_names.sorted(items, naming, most, make)) {
        found.emplace_back(name);
    }
    return found;
}

std::string SetProblem::detail(Value value, ValueStyle style) const {
    const std::size_t most = NameCache::enoughFor(style.limit);
    const auto items = m_sets.items(setOf(value), {}, NameCache::consideredFor(most));
    return spell(names(items, dense::namingOf(style), most), style);
}

std::vector<std::string> SetProblem::members(Value value, std::optional<Value> except,
                                             std::size_t most) const {
    const Set excepted = except ? setOf(*except) : Powerset::bottom();
    return names(m_sets.items(setOf(value), excepted, NameCache::consideredFor(most)),
                 Naming::Friendly, most);
}

std::vector<SetProblem::Member> SetProblem::membersBeyond(Value value, std::optional<Value> except,
                                                          std::size_t most) const {
    const Set excepted = except ? setOf(*except) : Powerset::bottom();
    std::vector<Member> found;
    for (const Item item : m_sets.items(setOf(value), excepted, most)) {
        found.push_back(Member{item});
    }
    return found;
}

std::optional<Value> SetProblem::parse(const Anchor& cell, std::string_view text) {
    const FunctionId function = program.functionOf(cell.operation);
    if (text == "empty" || (text == "everything" && m_paths == Paths::All)) {
        return text == "empty" ? erased(Powerset::bottom()) : bottom(function);
    }
    Set everything = m_boundaries[function];
    for (const BlockId block : program.functions[function].blocks) {
        const auto [gen, kill] = m_summaries[block];
        everything = m_sets.join(everything, m_sets.join(gen, kill));
        for (const EdgeId edge : program.blocks[block].successors) {
            everything = m_sets.join(everything, m_onEdge[edge]);
        }
    }
    std::unordered_map<std::string, Item> byName;
    for (const Naming naming : {Naming::Friendly, Naming::Ids}) {
        for (const Item item : m_sets.items(everything)) {
            byName[nameOf(item, naming)] = item;
        }
    }
    std::vector<Item> items;
    for (const std::string& member : membersIn(text)) {
        const auto found = byName.find(member);
        if (found == byName.end()) {
            throw InputError(fmt::format("`{}` cannot be in a set of {}", member,
                                         program.functionName(function)));
        }
        items.push_back(found->second);
    }
    return erased(m_sets.of(std::move(items)));
}

std::vector<Change> SetProblem::changesWithin(BlockId block, Value entering) const {
    // Only what the block touches is looked at, however large the set that enters.
    std::unordered_map<Item, bool> touched;
    const auto setHeld = [&](Item item, bool isHeld) {
        const auto found = touched.try_emplace(item, m_sets.contains(setOf(entering), item)).first;
        return std::exchange(found->second, isHeld) != isHeld;
    };
    // For each variable that has been assigned, its victims that have been generated since.
    std::unordered_map<std::uint32_t, std::vector<Item>> revived;
    const auto hold = [&](Item item) {
        for (const VariableId killer : m_killers[ItemId(item)]) {
            if (const auto found = revived.find(killer.value); found != revived.end()) {
                found->second.push_back(item);
            }
        }
        return setHeld(item, true);
    };
    const auto takeVictims = [&](VariableId variable) {
        const auto [found, isFirst] = revived.try_emplace(variable.value);
        return isFirst ? std::vector(m_victims[variable].begin(), m_victims[variable].end())
                       : std::exchange(found->second, {});
    };

    std::vector<Change> changes;
    auto events = m_events[block];
    const auto operations = program.blocks[block].operations;
    for (std::uint32_t passed = 0; passed < operations.size(); ++passed) {
        const OperationId operation =
            operations[isForward() ? passed : operations.size() - 1 - passed];
        std::vector<Item> removed;
        std::vector<Item> added;
        for (; !events.empty() && events[0].instruction == operation; events = events.subspan(1)) {
            if (const Item item = events[0].generated.value; events[0].generated) {
                if (hold(item) && std::erase(removed, item) == 0) {
                    added.push_back(item);
                }
                continue;
            }
            for (const Item item : takeVictims(events[0].assigned)) {
                if (setHeld(item, false) && std::erase(added, item) == 0) {
                    removed.push_back(item);
                }
            }
        }
        if (variables.isInstruction(operation) || !added.empty()) {
            const auto needsOne = [&](Item item) { return !m_sets.contains(m_free, item); };
            changes.push_back({operation, names(removed, Naming::Friendly),
                               names(added, Naming::Friendly),
                               std::ranges::count_if(added, needsOne) -
                                   std::ranges::count_if(removed, needsOne)});
        }
    }
    return changes;
}

Formula SetProblem::formula(BlockId block, Value entering, std::size_t limit) const {
    const auto write = [&](std::string_view gen, std::string_view input, std::string_view kill) {
        return m_terms.kill.empty() ? fmt::format("{} ∪ {}", gen, input)
                                    : fmt::format("{} ∪ ({} − {})", gen, input, kill);
    };
    const auto [gen, kill] = m_summaries[block];
    return {
        write(m_terms.gen, isForward() ? "in" : "out", m_terms.kill),
        write(braced(erased(gen), limit), braced(entering, limit), braced(erased(kill), limit))};
}

std::string SetProblem::crossing(EdgeId edge, std::size_t limit) const {
    const Set items = m_onEdge[edge];
    return items == Powerset::bottom() ? "" : " ∪ " + braced(erased(items), limit);
}

std::string SetProblem::boundaryText(FunctionId function, std::size_t limit) const {
    return braced(erased(m_boundaries[function]), limit);
}

} // namespace fixscope::dense
