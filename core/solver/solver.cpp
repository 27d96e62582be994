#include "core/solver/solver.h"

#include <algorithm>
#include <ranges>

namespace fixscope {

Trace Solver::run(Analysis& analysis) && {
    markStepBoundary();
    while (true) {
        Worklist* worklist = firstBusyWorklist();
        if (worklist == nullptr) {
            if (analysis.beginNextPhase()) {
                continue;
            }
            m_trace.converged = true;
            break;
        }
        if (now() >= m_settings.maxSteps || m_settings.stop.stop_requested()) {
            break;
        }
        runStep(analysis, worklist->pop());
    }
    while (Worklist* unfinished = firstBusyWorklist()) {
        m_trace.visits.push_back(unfinished->pop());
    }
    return std::move(m_trace);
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
    return m_trace.cells.add(record);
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
