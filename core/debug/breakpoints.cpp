#include "core/debug/breakpoints.h"

#include "core/debug/narrator.h"

#include <algorithm>
#include <set>

namespace fixscope {
namespace {

bool isWritten(const Domain& domain, Value value, const std::string& text) {
    return domain.state(value).name == text ||
           domain.detail(value, ValueStyle::upTo(text.size() + 1)) == text ||
           domain.detail(value, ValueStyle::printed()) == text;
}

bool triggers(const Trace& trace, const Breakpoint& breakpoint, const Update& update) {
    if (breakpoint.kind == Breakpoint::Kind::Rule) {
        return update.rule->name == breakpoint.text;
    }
    if (!update.changed()) {
        return false;
    }
    const Domain& domain = *trace.cells[update.cell].domain;
    switch (breakpoint.kind) {
    case Breakpoint::Kind::Reaches:
        return isWritten(domain, update.after, breakpoint.text) &&
               !isWritten(domain, update.before, breakpoint.text);
    case Breakpoint::Kind::Descent:
        return trace.phaseOf(update.step).kind != Phase::Kind::Sweep &&
               !domain.lessOrEqual(update.before, update.after);
    default:
        return true;
    }
}

void sortSteps(std::vector<Moment>& steps) {
    std::ranges::sort(steps);
    steps.erase(std::ranges::unique(steps).begin(), steps.end());
}

} // namespace

std::size_t Hits::countAt(Moment moment) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(steps, moment) - steps.begin());
}

Hits findHits(Locator& locator, const Breakpoint& breakpoint) {
    const Trace& trace = locator.history().trace();
    const bool isEverywhere = breakpoint.where.name.empty();
    if (!isEverywhere && !locator.operationAt(breakpoint.where)) {
        return {{}, true};
    }
    if (breakpoint.kind == Breakpoint::Kind::Task) {
        return {locator.visitsAt(breakpoint.where)};
    }
    Hits hits;
    const auto consider = [&](UpdateId id) {
        const Update& update = trace.updates[id];
        if (update.step > 0 && triggers(trace, breakpoint, update)) {
            hits.steps.push_back(update.step);
        }
    };
    if (isEverywhere) {
        std::ranges::for_each(trace.updates.ids(), consider);
    } else {
        for (const CellId cell : locator.cellsAt(breakpoint.where)) {
            std::ranges::for_each(locator.history().updatesOf(cell), consider);
        }
        if (breakpoint.kind == Breakpoint::Kind::Rule) {
            for (const Moment step : locator.visitsAt(breakpoint.where)) {
                std::ranges::for_each(trace.updatesOf(step), consider);
            }
        }
    }
    sortSteps(hits.steps);
    return hits;
}

std::optional<Moment> nearest(std::span<const Moment> steps, Moment moment, Heading heading) {
    if (heading == Heading::Forward) {
        const auto next = std::ranges::upper_bound(steps, moment);
        return next == steps.end() ? std::nullopt : std::optional(*next);
    }
    const auto next = std::ranges::lower_bound(steps, moment);
    return next == steps.begin() ? std::nullopt : std::optional(*(next - 1));
}

std::optional<Halt> nextHalt(std::span<const Breakpoint> breakpoints, std::span<const Hits> hits,
                             Moment moment, Heading heading) {
    std::optional<Halt> halt;
    for (std::size_t position = 0; position < breakpoints.size(); ++position) {
        const std::span<const Moment> steps = hits[position].steps;
        const std::size_t passed = std::max(breakpoints[position].firstHit, 1U) - 1;
        const auto step = nearest(steps.subspan(std::min(passed, steps.size())), moment, heading);
        if (step && breakpoints[position].enabled &&
            (!halt || (heading == Heading::Forward ? *step < halt->step : *step > halt->step))) {
            halt = Halt{*step, position};
        }
    }
    return halt;
}

std::optional<Moment> runTo(Locator& locator, const Key& key, Moment moment) {
    std::vector<Moment> steps;
    for (const CellId cell : locator.cellsAt(key)) {
        for (const UpdateId id : locator.history().updatesOf(cell)) {
            steps.push_back(locator.history().trace().updates[id].step);
        }
    }
    std::ranges::copy(locator.visitsAt(key), std::back_inserter(steps));
    sortSteps(steps);
    const auto ahead = nearest(steps, moment, Heading::Forward);
    return ahead || steps.empty() ? ahead : steps.back();
}

std::string describe(Locator& locator, const Key& key) {
    const OperationId operation = locator.operationAt(key);
    if (!operation) {
        return key.text();
    }
    return Key{{}, Narrator(locator.history()).name(Anchor{operation}), key.part, key.context}
        .text();
}

std::string describe(Locator& locator, const Breakpoint& breakpoint) {
    const bool isEverywhere = breakpoint.where.name.empty();
    const std::string subject = isEverywhere ? "a value" : describe(locator, breakpoint.where);
    std::string text;
    switch (breakpoint.kind) {
    case Breakpoint::Kind::Task:
        text = subject + " is visited";
        break;
    case Breakpoint::Kind::Change:
        text = subject + " changes";
        break;
    case Breakpoint::Kind::Reaches:
        text = subject + " becomes " + breakpoint.text;
        break;
    case Breakpoint::Kind::Rule:
        text = "rule " + breakpoint.text + " fires" + (isEverywhere ? "" : " at " + subject);
        break;
    case Breakpoint::Kind::Descent:
        text = subject + " moves down the lattice";
        break;
    }
    return breakpoint.firstHit > 1 ? text + ", from hit " + std::to_string(breakpoint.firstHit)
                                   : text;
}

std::vector<std::string> rulesFired(const Trace& trace) {
    std::set<const Rule*> rules;
    for (const Update& update : trace.updates) {
        rules.insert(update.rule);
    }
    std::set<std::string> names;
    for (const Rule* rule : rules) {
        names.emplace(rule->name);
    }
    return {names.begin(), names.end()};
}

} // namespace fixscope
