#include "core/solver/convergence.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace fixscope {
namespace {

/// How often a run in no fixed order must return to one state to be called a cycle.
constexpr std::size_t returnsNeeded = 32;
/// Fresh identities may need a few rounds of the same steps to fall into the same pattern again.
constexpr Moment roundsTried = 12;

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

std::uint64_t hashOfTask(TaskId task) {
    return scramble(~std::uint64_t{task.value});
}

std::uint64_t hashOfFact(const Trace& trace, CellId cell, Value value) {
    const Domain& domain = *trace.cells[cell].domain;
    const std::uint64_t content = domain.freshMark().empty()
                                      ? static_cast<std::uint64_t>(value)
                                      : std::hash<std::string>()(outlineOf(domain, value).text);
    return scramble(scramble(cell.value + std::uint64_t{1}) + content);
}

/// A hash of the cells and the waiting tasks at each moment from `from` on. It is a sum, so a step
/// need only add what it brought and take away what it replaced.
std::vector<std::uint64_t> hashStates(const Trace& trace, Moment from) {
    std::vector<std::uint64_t> hashes(trace.end() - from + std::size_t{1}, 0);
    // While a run is under way, the tasks that wait are not yet among its visits.
    Table<TaskId, Moment> waitingSince(trace.tasks.size(), 0);
    for (Moment step = from + 1; step <= trace.end(); ++step) {
        const Visit& visit = trace.visits[step - 1];
        hashes[std::max(visit.queuedAt, from) - from] += hashOfTask(visit.task);
        hashes[step - from] -= hashOfTask(visit.task);
        waitingSince[visit.task] = 0;
        for (const TaskId task : trace.queuedBy(step)) {
            waitingSince[task] = step;
        }
        for (const UpdateId id : trace.updatesOf(step)) {
            if (const Update& update = trace.updates[id]; update.changed()) {
                hashes[step - from] += hashOfFact(trace, update.cell, update.after) -
                                       hashOfFact(trace, update.cell, update.before);
            }
        }
    }
    for (const TaskId task : trace.tasks.ids()) {
        if (waitingSince[task] != 0) {
            hashes[waitingSince[task] - from] += hashOfTask(task);
        }
    }
    std::partial_sum(hashes.begin(), hashes.end(), hashes.begin());
    return hashes;
}

void rewind(const Trace& trace, Table<CellId, Value>& values, Moment from, Moment to) {
    for (std::size_t id = trace.steps[from].firstUpdate; id > trace.steps[to].firstUpdate; --id) {
        if (const Update& update = trace.updates[UpdateId(id - 1)]; update.cell) {
            values[update.cell] = update.before;
        }
    }
}

/// Whether one renaming of fresh identities turns the cells at one moment into those at another.
bool cellsRepeat(const Trace& trace, Moment start, Moment period) {
    Table<CellId, Value> later = trace.finalValues;
    rewind(trace, later, trace.end(), start + period);
    Table<CellId, Value> earlier = later;
    rewind(trace, earlier, start + period, start);
    std::unordered_map<std::string, std::string> newNames;
    std::unordered_map<std::string, std::string> oldNames;
    return std::ranges::all_of(trace.cells.ids(), [&](CellId cell) {
        const Domain& domain = *trace.cells[cell].domain;
        if (domain.freshMark().empty()) {
            return earlier[cell] == later[cell];
        }
        const Outline was = outlineOf(domain, earlier[cell]);
        const Outline is = outlineOf(domain, later[cell]);
        const auto agree = [&](const std::string& before, const std::string& after) {
            return newNames.try_emplace(before, after).first->second == after &&
                   oldNames.try_emplace(after, before).first->second == before;
        };
        return was.text == is.text && std::ranges::equal(was.identities, is.identities, agree);
    });
}

/// The longest end of the run that is two rounds or more of the same steps from the same hashes.
/// This is the failure function of Knuth, Morris and Pratt, on the steps read backwards.
std::optional<Cycle> findRepeatingEnd(const Trace& trace, std::span<const std::uint64_t> hashes) {
    const auto count = static_cast<Moment>(hashes.size() - 1);
    const auto same = [&](Moment back, Moment other) {
        const Moment last = trace.end() - 1;
        return hashes[count - 1 - back] == hashes[count - 1 - other] &&
               trace.visits[last - back].task == trace.visits[last - other].task;
    };
    std::optional<Cycle> longest;
    std::vector<Moment> border(count, 0);
    for (Moment back = 1; back < count; ++back) {
        Moment length = border[back - 1];
        while (length > 0 && !same(back, length)) {
            length = border[length - 1];
        }
        border[back] = same(back, length) ? length + 1 : 0;
        if (const Moment period = back + 1 - border[back]; border[back] >= period) {
            longest = Cycle{trace.end() - back - 1, period};
        }
    }
    return longest;
}

/// The hashes ignore which identities are the same one, so only this proves a cycle.
std::optional<Cycle> confirm(const Trace& trace, Cycle candidate) {
    for (Moment rounds = 1; rounds <= roundsTried; ++rounds) {
        const Moment period = rounds * candidate.period;
        if (period > trace.end() - candidate.start) {
            break;
        }
        Moment low = candidate.start;
        Moment high = trace.end() - period;
        if (!cellsRepeat(trace, high, period)) {
            continue;
        }
        while (low < high) {
            const Moment middle = low + (high - low) / 2;
            if (cellsRepeat(trace, middle, period)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return Cycle{low, period};
    }
    return {};
}

std::optional<Cycle> findReturns(const Trace& trace, std::span<const std::uint64_t> hashes) {
    const auto from = static_cast<Moment>(trace.end() + 1 - hashes.size());
    std::vector<Moment> returns;
    for (Moment offset = 1; offset < hashes.size(); ++offset) {
        if (hashes[offset] == hashes.back() && hashes[offset - 1] != hashes.back()) {
            returns.push_back(from + offset);
        }
    }
    if (returns.size() < returnsNeeded) {
        return {};
    }
    const Cycle cycle{returns[0], returns[1] - returns[0], false};
    return cellsRepeat(trace, cycle.start, cycle.period) ? std::optional(cycle) : std::nullopt;
}

} // namespace

Outline outlineOf(const Domain& domain, Value value) {
    const std::string detail = domain.detail(value, ValueStyle::printed());
    const std::string_view mark = domain.freshMark();
    Outline outline{std::string(domain.state(value).name), {}};
    std::size_t copied = 0;
    for (std::size_t found = 0;
         !mark.empty() && (found = detail.find(mark, copied)) != std::string::npos;) {
        const std::size_t digits = found + mark.size();
        outline.text.append(detail, copied, digits - copied);
        copied = std::min(detail.find_first_not_of("0123456789", digits), detail.size());
        if (copied > digits) {
            outline.identities.push_back(detail.substr(digits, copied - digits));
        }
    }
    outline.text.append(detail, copied);
    return outline;
}

std::optional<Cycle> findCycle(const Trace& trace, Moment from) {
    if (trace.end() == 0) {
        return {};
    }
    const auto hashes = hashStates(trace, std::max(from, trace.phaseOf(trace.end()).start));
    const auto candidate = findRepeatingEnd(trace, hashes);
    const auto regular = candidate ? confirm(trace, *candidate) : std::nullopt;
    // Chance alone gives a random order a few rounds of the same steps.
    const auto returning = findReturns(trace, hashes);
    const bool isByChance =
        regular && returning && trace.end() - regular->start < (trace.end() - returning->start) / 2;
    return regular && !isByChance ? regular : returning;
}

Table<CellId, std::uint32_t> countChanges(const Trace& trace) {
    Table<CellId, std::uint32_t> counts(trace.cells.size(), 0);
    for (const Update& update : trace.updates) {
        if (update.changed() && update.step > 0 &&
            trace.phaseOf(update.step).kind != Phase::Kind::Sweep) {
            ++counts[update.cell];
        }
    }
    return counts;
}

Stop inspectProgress(const Trace& trace, std::uint32_t maxChanges) {
    // An analysis may have state of its own, so one return to the same cells is not enough.
    if (const auto cycle = findCycle(trace, trace.end() / 2)) {
        const Moment length = trace.end() - cycle->start;
        if (length >= 3 * cycle->period && length >= trace.end() / 4) {
            return Stop::Cycle;
        }
    }
    const auto climbs = [&](std::uint32_t changes) { return changes > maxChanges; };
    return std::ranges::any_of(countChanges(trace), climbs) ? Stop::Climb : Stop::Unstated;
}

} // namespace fixscope
