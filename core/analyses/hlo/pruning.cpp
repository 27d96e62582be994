#include "core/analyses/hlo/pruning.h"

#include "core/analyses/hlo/dataflow_rules.h"
#include "core/cfg/dominators.h"

#include <algorithm>

namespace fixscope::hlo_dataflow {

Pruning::Pruning(Solver& solver, const ValueCells& values, std::uint32_t worklist,
                 bool followsUpstream)
    : m_solver(solver), m_values(values), m_store(*values.store), m_phis(m_store.phiCount()) {
    for (std::size_t number = 0; number < m_phis.size(); ++number) {
        const hlo::PositionId position = m_store.positionOf(m_store.phiNumbered(number));
        const TaskId task = solver.addTask(values.cells.anchor(position), worklist, position.value);
        m_firstTask = std::min(m_firstTask, task.value);
        solver.queue(task);
    }
    findInputs(followsUpstream);
}

/// In the graph that leads from the outside to each plain value, and from each value to the phis
/// that it is an input of, one value alone enters a web just when it dominates the web.
void Pruning::findInputs(bool followsUpstream) {
    const Vertex outside(m_store.phiNumbered(m_phis.size()).value);
    std::vector<Digraph::Arc> arcs;
    for (std::size_t number = 0; number < m_phis.size(); ++number) {
        const Definition phi = m_store.phiNumbered(number);
        // Two plain inputs leave nothing to dominate the phi, so any more need no arcs.
        std::vector<Definition> plain;
        for (const hlo::PositionId source : m_values.flow.sources(m_store.positionOf(phi))) {
            for (const Definition member : m_store.members(m_solver.peek(m_values.cells[source]))) {
                if (m_store.isPhi(member)) {
                    recordOf(member).users.push_back(taskOf(phi));
                } else if (plain.empty() || (plain.size() == 1 && plain[0] != member)) {
                    plain.push_back(member);
                    arcs.push_back({outside, Vertex(member.value)});
                } else {
                    continue;
                }
                arcs.push_back({Vertex(member.value), Vertex(phi.value)});
            }
        }
    }
    const Digraph graph(outside.value + 1, arcs);
    const Table<Vertex, Vertex> dominators = immediateDominators(graph, outside);
    for (const Vertex vertex : DepthFirstSearch(graph, outside).preorder) {
        if (vertex == outside || dominators[vertex] == outside) {
            continue;
        }
        const Definition above(dominators[vertex].value);
        Definition& origin = recordOf(Definition(vertex.value)).soleOrigin;
        const bool inherits =
            m_store.isPhi(above) && (recordOf(above).soleOrigin || followsUpstream);
        origin = inherits ? recordOf(above).soleOrigin : above;
    }
}

void Pruning::visit(TaskId task) {
    const Definition phi = m_store.phiNumbered(task.value - m_firstTask);
    const hlo::PositionId position = m_store.positionOf(phi);

    // The first two different values that arrive, and the cells that bring them.
    std::vector<Definition> arriving;
    std::vector<CellId> suppliers;
    for (const hlo::PositionId source : m_values.flow.sources(position)) {
        m_members.clear();
        m_store.appendMembers(m_solver.consult(m_values.cells[source]), m_members);
        for (const Definition member : m_members) {
            const Definition value = resolve(member);
            if (value != phi &&
                (arriving.empty() || (arriving.size() == 1 && arriving[0] != value))) {
                arriving.push_back(value);
                suppliers.push_back(m_values.cells[source]);
            }
        }
        if (arriving.size() == 2) {
            break;
        }
    }

    if (arriving.size() == 1) {
        prune(phi, arriving[0], {redundantPhi, suppliers});
    } else if (const Definition origin = recordOf(phi).soleOrigin) {
        prune(phi, resolve(origin), {redundantCycle, suppliers});
    } else {
        const bool differ = suppliers.size() == 2 && suppliers[0] != suppliers[1];
        m_solver.keep(m_values.cells[position], {differ ? phiNeeded : phiOfSeveral, suppliers});
    }
}

void Pruning::prune(Definition phi, Definition replacement, const Because& because) {
    // Whatever replaces a phi is pruned later or never, so it ends up lower.
    m_store.setHeight(phi, static_cast<std::uint32_t>(m_phis.size()) - m_prunedCount++);
    recordOf(phi).replacement = replacement;
    m_solver.retire(taskOf(phi));
    m_solver.replace(m_values.cells[m_store.positionOf(phi)], ValueSet::single(replacement),
                     because);

    // Only a phi that had both values among its inputs has fewer now. It is in both lists of users,
    // so it is enough to go through the shorter, which keeps a long chain from being quadratic.
    std::vector<TaskId> users = std::move(recordOf(phi).users);
    if (m_store.isPhi(replacement)) {
        std::vector<TaskId>& inherited = recordOf(replacement).users;
        if (inherited.size() < users.size()) {
            inherited.swap(users);
        }
        inherited.insert(inherited.end(), users.begin(), users.end());
        m_solver.queue(taskOf(replacement));
    }
    for (const TaskId user : users) {
        m_solver.queue(user);
    }
}

Definition Pruning::resolve(Definition definition) {
    Definition last = definition;
    while (m_store.isPhi(last) && recordOf(last).replacement) {
        last = recordOf(last).replacement;
    }
    while (definition != last) {
        definition = std::exchange(recordOf(definition).replacement, last);
    }
    return last;
}

ValueSet Pruning::replaceIn(ValueSet set) {
    if (set.form() != ValueSet::Form::Several) {
        const bool isPruned = set.only() && resolve(set.only()) != set.only();
        return isPruned ? ValueSet::single(resolve(set.only())) : set;
    }
    const auto [entry, isNew] = m_replacedLists.try_emplace(set);
    if (isNew) {
        std::vector<Definition> members = m_store.members(set);
        for (Definition& member : members) {
            member = resolve(member);
        }
        entry->second = m_store.setOf(std::move(members));
    }
    return entry->second;
}

} // namespace fixscope::hlo_dataflow
