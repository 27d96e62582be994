#include "core/debug/diagnosis.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace fixscope {
namespace {

constexpr std::size_t busiestTasks = 5;
/// In a run that was cut short, a cell must have changed this often to be called climbing.
constexpr std::uint32_t fewestClimbs = 16;

template <typename Id>
std::vector<Counted<Id>> ranked(const Table<Id, std::uint32_t>& counts, std::uint32_t least) {
    std::vector<Counted<Id>> rows;
    for (const Id id : counts.ids()) {
        if (counts[id] >= least) {
            rows.push_back({id, counts[id]});
        }
    }
    std::ranges::stable_sort(rows, std::greater(), &Counted<Id>::count);
    return rows;
}

UpdateId firstNotMonotone(const Trace& trace, IndexRange<UpdateId> updates) {
    const auto found = std::ranges::find_if(
        updates, [&](UpdateId id) { return trace.breaksMonotonicity(trace.updates[id]); });
    return found == updates.end() ? UpdateId() : *found;
}

std::vector<std::string> identitiesIn(const Trace& trace, CellId cell, Value value) {
    const Domain& domain = *trace.cells[cell].domain;
    return domain.freshMark().empty() ? std::vector<std::string>()
                                      : outlineOf(domain, value).identities;
}

/// Several cells may make an identity in each round. At fault are those whose identities come back
/// to cause the next ones; the others only follow.
std::vector<UpdateId> birthsAtFault(const History& history, IndexRange<UpdateId> round) {
    const Trace& trace = history.trace();
    std::vector<UpdateId> births;
    std::unordered_map<std::string, CellId> makers;
    std::set<CellId> begetters;
    for (const UpdateId id : IndexRange<UpdateId>{0, round.last}) {
        const Update& update = trace.updates[id];
        if (!update.changed()) {
            continue;
        }
        const std::size_t known = makers.size();
        for (const std::string& identity : identitiesIn(trace, update.cell, update.after)) {
            makers.try_emplace(identity, update.cell);
        }
        if (makers.size() == known || !round.contains(id)) {
            continue;
        }
        births.push_back(id);
        for (const CellId cause : trace.causesOf(id)) {
            for (const auto& identity :
                 identitiesIn(trace, cause, history.valueBefore(cause, id))) {
                begetters.insert(makers[identity]);
            }
        }
    }
    const auto onlyFollows = [&](UpdateId id) {
        return !begetters.contains(trace.updates[id].cell);
    };
    if (!std::ranges::all_of(births, onlyFollows)) {
        std::erase_if(births, onlyFollows);
    }
    return births;
}

void examineCycle(const History& history, Cycle cycle, Diagnosis& diagnosis) {
    const Trace& trace = history.trace();
    const IndexRange<UpdateId> round{history.horizonAt(cycle.start).value,
                                     history.horizonAt(cycle.start + cycle.period).value};
    Table<CellId, std::uint32_t> changes(trace.cells.size(), 0);
    for (const UpdateId id : round) {
        if (trace.updates[id].changed()) {
            ++changes[trace.updates[id].cell];
        }
    }
    diagnosis.cells = ranked(changes, 1);
    diagnosis.births = birthsAtFault(history, round);
    diagnosis.notMonotoneInCycle = firstNotMonotone(trace, round);
}

/// Those that changed about as often as any, and were still at it in the second half of the run.
std::vector<Counted<CellId>> climbingCells(const History& history) {
    const Trace& trace = history.trace();
    const auto changes = countChanges(trace);
    const std::uint32_t most = changes.empty() ? 0 : std::ranges::max(changes);
    // News from each other cell may reach a cell apart, so that many changes prove nothing.
    if (trace.stop != Stop::Climb && most < fewestClimbs + trace.cells.size()) {
        return {};
    }
    auto cells = ranked(changes, std::max(most / 4, 1U));
    const UpdateId middle = history.horizonAt(trace.end() / 2);
    std::erase_if(cells, [&](const Counted<CellId>& cell) {
        return std::ranges::none_of(history.updatesOf(cell.id), [&](UpdateId id) {
            return id >= middle && trace.updates[id].changed();
        });
    });
    return cells;
}

} // namespace

Diagnosis diagnose(const History& history) {
    const Trace& trace = history.trace();
    Diagnosis diagnosis;
    diagnosis.firstNotMonotone = firstNotMonotone(trace, trace.updates.ids());
    if (trace.converged) {
        if (trace.imported) {
            diagnosis.missedWakeups = findMissedWakeups(history);
        }
        return diagnosis;
    }
    diagnosis.cycle = findCycle(trace);
    if (diagnosis.cycle) {
        diagnosis.kind = Diagnosis::Kind::Cycle;
        examineCycle(history, *diagnosis.cycle, diagnosis);
        return diagnosis;
    }
    diagnosis.cells = climbingCells(history);
    if (!diagnosis.cells.empty()) {
        diagnosis.kind = Diagnosis::Kind::Climb;
        return diagnosis;
    }
    diagnosis.kind = Diagnosis::Kind::Slow;
    Table<TaskId, std::uint32_t> visits(trace.tasks.size(), 0);
    for (Moment step = 1; step <= trace.end(); ++step) {
        ++visits[trace.visits[step - 1].task];
    }
    diagnosis.tasks = ranked(visits, 1);
    diagnosis.tasks.resize(std::min(diagnosis.tasks.size(), busiestTasks));
    return diagnosis;
}

} // namespace fixscope
