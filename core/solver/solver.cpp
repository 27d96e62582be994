#include "core/solver/solver.h"

#include "core/support/system/heap.h"

#include "core/solver/convergence.h"

#include <algorithm>
#include <ranges>

namespace fixscope {

Trace Solver::run(Analysis& analysis) && {
    // Pins wait until now, since a domain may need the whole analysis in order to read a value.
    m_pinsInForce = !m_settings.pins.empty();
    if (m_pinsInForce) {
        for (const CellId cell : IndexRange<CellId>{m_foundationCells, m_trace.cells.size()}) {
            applyPins(m_settings.pins, m_trace, cell);
        }
    }
    m_trace.converged = runPhases(analysis);
    while (Worklist* unfinished = firstBusyWorklist()) {
        m_trace.visits.push_back(unfinished->pop());
    }

    if (m_trace.stop != Stop::Cancelled) {
        checkPinsApplied(m_settings.pins, m_trace);
    }
    // The analysis that was asked for has the first domains.
    std::ranges::rotate(m_trace.domains, m_trace.domains.begin() + m_foundationDomains);
    return std::move(m_trace);
}

bool Solver::solveFoundation(Analysis& foundation, std::string_view title) {

    const bool hasConverged = runPhases(foundation);
    std::vector<std::uint32_t> moved(m_trace.contexts.size(), 0);
    const auto move = [&](Anchor& anchor) {
        if (moved[anchor.context] == 0) {
            const std::string& call = m_trace.contexts[anchor.context];
            moved[anchor.context] =
                addContext(std::string(title) + (call.empty() ? "" : ", ") + call);
        }
        anchor.context = moved[anchor.context] & 0xFFFFFFU;
    };
    for (; m_foundationCells < m_trace.cells.size(); ++m_foundationCells) {
        move(m_trace.cells[CellId(m_foundationCells)].anchor);
    }
    for (; m_foundationTasks < m_trace.tasks.size(); ++m_foundationTasks) {
        move(m_trace.tasks[TaskId(m_foundationTasks)].anchor);
    }
    m_foundationDomains = std::ssize(m_trace.domains);
    return hasConverged;
}

bool Solver::runPhases(Analysis& analysis) {
    if (m_trace.steps.empty()) {
        markStepBoundary();
    }
    while (m_trace.stop == Stop::Unstated) {
        Worklist* worklist = firstBusyWorklist();
        if (worklist == nullptr) {
            if (analysis.beginNextPhase()) {
                continue;
            }
            return true;
        }
        m_trace.stop = reasonToStop();
        if (m_trace.stop == Stop::Unstated) {
            runStep(analysis, nextVisit(*worklist));
        }
    }
    return false;
}

Stop Solver::reasonToStop() {
    if (now() >= m_settings.maxSteps) {
        return Stop::StepLimit;
    }
    if (m_settings.stop.stop_requested()) {
        return Stop::Cancelled;
    }
    if (now() % 64 != 0) {
        return Stop::Unstated;
    }
    if (m_trace.bytes() > m_settings.maxTraceBytes) {
        return Stop::MemoryLimit;
    }
    // Most runs end before the first inspection. Each later one waits until the run has doubled,
    // so that together they cost a fixed share of it.
    const std::size_t usual = 128 + 4 * (std::size_t{m_tasks.size()} + m_trace.cells.size());
    if (now() < usual || now() < m_nextInspection) {
        return Stop::Unstated;
    }
    m_nextInspection = 2 * now();
    return inspectProgress(m_trace, m_settings.maxChanges);
}

Visit Solver::nextVisit(Worklist& worklist) {
    const auto& choices = m_settings.choices;
    while (m_choicesMade < choices.size() && choices[m_choicesMade].step <= now() + 1) {
        const auto [step, task] = choices[m_choicesMade++];
        if (step == now() + 1 && m_tasks.ids().contains(task) && m_tasks[task].waiting &&
            m_trace.phases.back().kind != Phase::Kind::Sweep) {
            return m_worklists[m_trace.tasks[task].worklist].take(task);
        }
    }
    return worklist.pop();
}

bool Solver::isPinned(CellId cell) const {
    return std::ranges::binary_search(m_trace.pinned, cell);
}

void Solver::runStep(Analysis& analysis, const Visit& visit) {
    m_trace.visits.push_back(visit);
    m_running = visit.task;
    m_tasks[m_running].waiting = false;
    m_changedSlots.clear();
    for (SubscriptionId stale = std::exchange(m_tasks[m_running].staleReads, {}); stale;
         stale = m_subscriptions[stale].next) {
        m_changedSlots.push_back(m_subscriptions[stale].slot);
    }
    std::ranges::reverse(m_changedSlots);

    // A copy, because the visit may add tasks and so move the table.
    const Anchor anchor = m_trace.tasks[m_running].anchor;
    analysis.visit(m_running, anchor);
    m_running = {};
    markStepBoundary();
}

void Solver::markStepBoundary() {
    m_trace.steps.push_back({static_cast<std::uint32_t>(m_trace.readPool.size()),
                             m_trace.updates.size(),
                             static_cast<std::uint32_t>(m_trace.queuedPool.size())});
}

Worklist* Solver::firstBusyWorklist() {
    const auto found = std::ranges::find_if_not(m_worklists, &Worklist::empty);
    return found == m_worklists.end() ? nullptr : &*found;
}

void Solver::conclude(CellId cell, Value value, const Because& because) {
    if (m_pinsInForce && isPinned(cell)) {
        const Value held = m_trace.finalValues[cell];
        m_trace.updates.add({&pinHolds, cell, held, held, now(),
                             static_cast<std::uint32_t>(m_trace.causePool.size())});
        return;
    }
    const Value before = cell ? std::exchange(m_trace.finalValues[cell], value) : value;
    m_trace.updates.add({&because.rule, cell, before, value, now(),
                         static_cast<std::uint32_t>(m_trace.causePool.size()), because.about});
    for (const CellId cause : because.causes) {
        m_trace.causePool.push_back(cause);
    }
    if (before != value) {
        wakeReaders(cell);
    }
}

void Solver::wakeReaders(CellId cell) {
    // The list has the newest reader first, and they should queue in the order in which they read.
    m_waking.clear();
    for (SubscriptionId reader = std::exchange(m_readers[cell], {}); reader;
         reader = m_subscriptions[reader].next) {
        m_waking.push_back(reader);
    }
    for (const SubscriptionId reader : std::views::reverse(m_waking)) {
        Subscription& subscription = m_subscriptions[reader];
        subscription.next = std::exchange(m_tasks[subscription.task].staleReads, reader);
        enqueue(subscription.task, cell);
    }
}

void Solver::enqueue(TaskId task, CellId wokenBy) {
    TaskState& state = m_tasks[task];
    if (state.waiting || state.retired) {
        return;
    }
    state.waiting = true;
    m_worklists[m_trace.tasks[task].worklist].push({task, now(), wokenBy}, state.rank);
    if (m_running) {
        m_trace.queuedPool.push_back(task);
    }
}

void Solver::reserve(std::size_t count) {
    // Room that is never used is never touched, so it costs no memory; growing would copy.
    const std::size_t steps = 2 * count;
    m_trace.cells.reserve(count);
    m_trace.finalValues.reserve(count);
    m_trace.tasks.reserve(count);
    m_trace.visits.reserve(steps);
    m_trace.steps.reserve(steps);
    m_trace.updates.reserve(steps);
    m_trace.queuedPool.reserve(steps);
    m_trace.readPool.reserve(2 * steps);
    m_trace.causePool.reserve(2 * steps);
    m_readers.reserve(count);
    m_tasks.reserve(count);
    m_subscriptions.reserve(2 * steps);
    mapAhead({roomIn(m_trace.cells, count), roomIn(m_trace.tasks, count),
              roomIn(m_trace.visits, count), roomIn(m_trace.steps, count),
              roomIn(m_trace.updates, count), roomIn(m_tasks, count)});
}

void Solver::makeMain(const Domain& domain) {
    const auto found = std::ranges::find(m_trace.domains, &domain, &std::unique_ptr<Domain>::get);
    std::ranges::rotate(m_trace.domains.begin(), found, found + 1);
}

std::uint32_t Solver::addWorklist(std::string item) {
    m_trace.worklists.push_back(std::move(item));
    return static_cast<std::uint32_t>(m_trace.worklists.size() - 1);
}

std::uint32_t Solver::addPart(std::string name) {
    m_trace.parts.push_back(std::move(name));
    return static_cast<std::uint32_t>(m_trace.parts.size() - 1);
}

std::uint32_t Solver::addContext(std::string name) {
    m_trace.contexts.push_back(std::move(name));
    return static_cast<std::uint32_t>(m_trace.contexts.size() - 1);
}

CellId Solver::addErasedCell(const CellRecord& record) {
    m_trace.finalValues.add(record.initial);
    m_readers.add({});
    const CellId cell = m_trace.cells.add(record);
    if (m_pinsInForce) {
        applyPins(m_settings.pins, m_trace, cell);
    }
    return cell;
}

TaskId Solver::addTask(Anchor anchor, std::uint32_t worklist, std::uint32_t rank) {
    m_tasks.add({rank, {}});
    return m_trace.tasks.add({anchor, worklist});
}

void Solver::beginPhase(std::string name, Phase::Kind kind) {
    const Order order = kind == Phase::Kind::Sweep ? Order() : m_settings.order;
    m_worklists.assign(m_trace.worklists.size(), Worklist(order));
    m_trace.phases.push_back({std::move(name), kind, now()});
}

} // namespace fixscope
