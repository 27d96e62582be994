#pragma once

// The one worklist solver (Kildall, "A unified approach to global program optimization", 1973).
//
// An analysis declares *cells*, which hold lattice elements, and *tasks*, which read some cells
// and raise others. The solver runs waiting tasks until there are none. Reading a cell subscribes
// the task to it, so when the cell changes the task waits again:
//
//     step 1   %b = %a + 1    reads %a (unknown), concludes nothing
//     step 2   %a = phi ...   raises %a to 0, which queues the task of step 1
//     step 3   %b = %a + 1    reads %a (0), raises %b to 1
//
// Nothing here knows whether a cell is an SSA value or a block's in-set, or which way facts flow.
// That is all in which cells a task reads. If each task is monotone and each lattice has finite
// height, the run ends at the least fixpoint, whatever the order.

#include "core/solver/lattice_domain.h"
#include "core/solver/settings.h"
#include "core/solver/worklist.h"

#include <initializer_list>

namespace fixscope {

class Solver;

/// A cell whose elements come from the lattice L.
template <Lattice L>
struct Cell : CellId {};

class Analysis {
public:
    Analysis() = default;
    Analysis(const Analysis&) = delete;
    Analysis& operator=(const Analysis&) = delete;
    virtual ~Analysis() = default;

    /// Called whenever nothing waits. Begins a phase and queues its tasks, or returns false.
    virtual bool beginNextPhase() = 0;
    /// The transfer function. Each visit must come to at least one conclusion.
    virtual void visit(TaskId task, const Anchor& anchor) = 0;
};

/// Why a conclusion was reached. It only points to its causes, so make it in the call that uses it.
struct Because {
    explicit Because(const Rule& rule) : rule(rule) {}
    Because(const Rule& rule, std::span<const CellId> causes, OperationId about = {})
        : rule(rule), causes(causes), about(about) {}
    Because(const Rule& rule, std::initializer_list<CellId> causes, OperationId about = {})
        : Because(rule, std::span(causes), about) {}

    const Rule& rule;
    std::span<const CellId> causes;
    OperationId about;
};

class Solver {
public:
    explicit Solver(SolverSettings settings) : m_settings(std::move(settings)) {}

    /// Runs to the fixpoint, or until Trace::stop says why not. Throws InputError for a pin that
    /// fits no cell.
    Trace run(Analysis& analysis) &&;
    /// Solves another analysis at once, as the first phases of this run, so that the one being
    /// made can build on it: read its cells, and give them as causes for Why to follow. Call this
    /// before declaring anything else, and note that later cells and tasks do not count from 0.
    /// The foundation's cells move to contexts named after `title`, so they are not printed as
    /// facts, and pins pass them by. If it stops short, this returns false and no more steps run.
    bool solveFoundation(Analysis& foundation, std::string_view title);
    /// Only runs the steps, for a caller that will peek at the cells and wants no trace. False if
    /// they stop short of the fixpoint.
    bool runPhases(Analysis& analysis);

    // Declaring. Cells and tasks may be added at any time, during a visit too.

    /// Makes room for a run on about this many cells and tasks.
    void reserve(std::size_t count);
    template <std::derived_from<Domain> D, typename... Arguments>
    D& addDomain(Arguments&&... arguments) {
        auto domain = std::make_unique<D>(std::forward<Arguments>(arguments)...);
        D& added = *domain;
        m_trace.domains.push_back(std::move(domain));
        return added;
    }
    /// The first domain that is added is the trace's main one, unless this names another.
    void makeMain(const Domain& domain);
    /// A worklist is served only while all that were added before it are empty.
    std::uint32_t addWorklist(std::string item);
    /// These give the numbers for an Anchor. Add each name once.
    std::uint32_t addPart(std::string name);
    std::uint32_t addContext(std::string name);
    /// `initial` is the bottom, or a boundary value that is given. `rule` says which, and why.
    template <Lattice L>
    Cell<L> addCell(LatticeDomain<L>& domain, Anchor anchor, typename L::Element initial,
                    const Rule& rule) {
        return {addErasedCell({anchor, domain.erase(initial), &rule, &domain})};
    }
    /// Tasks of lower `rank` are further upstream in the direction in which facts flow.
    TaskId addTask(Anchor anchor, std::uint32_t worklist, std::uint32_t rank);
    void beginPhase(std::string name, Phase::Kind kind);

    /// A pinned cell has its value from the start and ignores conclusions, which is all that an
    /// analysis needs if its tasks read what they depend on. One that queues tasks itself when it
    /// changes a cell must queue them for these cells too, in beginNextPhase().
    std::span<const CellId> pinnedCells() const { return m_trace.pinned; }
    bool isPinned(CellId cell) const;
    std::uint32_t taskCount() const { return m_tasks.size(); }
    const Anchor& anchorOf(CellId cell) const { return m_trace.cells[cell].anchor; }

    // Visiting.

    /// The cell's element. The running task will be queued when it next changes, and will then
    /// find `slot` among its changedSlots().
    template <Lattice L>
    typename L::Element read(Cell<L> cell, std::uint32_t slot = 0) {
        subscribe(cell, slot);
        return consult(cell);
    }
    /// A recorded read that does not subscribe, for an analysis that does its own queueing.
    template <Lattice L>
    typename L::Element consult(Cell<L> cell) {
        m_trace.readPool.push_back(cell);
        return peek(cell);
    }
    /// A look that leaves no record. A conclusion must not depend on it, except on the task's
    /// own cell.
    template <Lattice L>
    typename L::Element peek(Cell<L> cell) const {
        return LatticeDomain<L>::element(m_trace.finalValues[cell]);
    }
    /// The slots of the reads that have gone stale since the running task last ran. With them a
    /// wide join reads only what changed. Empty on a first visit.
    std::span<const std::uint32_t> changedSlots() const { return m_changedSlots; }

    /// Moves the cell up to its join with `element`.
    template <Lattice L>
    void raise(LatticeDomain<L>& domain, Cell<L> cell, typename L::Element element,
               const Because& because) {
        replace(cell, domain.lattice.join(peek(cell), element), because);
    }
    /// Sets the cell outright, as a descending phase or a sweep must.
    template <Lattice L>
    void replace(Cell<L> cell, typename L::Element element, const Because& because) {
        conclude(cell, LatticeDomain<L>::erase(element), because);
    }
    /// Records why a cell stays as it is.
    void keep(CellId cell, const Because& because) {
        conclude(cell, m_trace.finalValues[cell], because);
    }
    /// Records what a task did that has no cell to speak of.
    void remark(const Because& because) { conclude({}, {}, because); }

    void warn(std::string line) { m_trace.warnings.push_back(std::move(line)); }

    /// Has no effect on a task that is already waiting, or retired.
    void queue(TaskId task) { enqueue(task, {}); }
    /// Promises that the task can change nothing more, so that it is never queued again.
    void retire(TaskId task) { m_tasks[task].retired = true; }

private:
    using SubscriptionId = Index<struct SubscriptionTag>;

    /// A link first in the list of a cell's readers and then, once the cell has changed, in the
    /// list of a task's stale reads. So each read is paid for once, however often cells change.
    struct Subscription {
        TaskId task;
        std::uint32_t slot = 0;
        SubscriptionId next;
    };
    struct TaskState {
        std::uint32_t rank = 0;
        SubscriptionId staleReads;
        bool waiting = false;
        bool retired = false;
    };

    CellId addErasedCell(const CellRecord& record);
    void subscribe(CellId cell, std::uint32_t slot) {
        m_readers[cell] = m_subscriptions.add({m_running, slot, m_readers[cell]});
    }
    void conclude(CellId cell, Value value, const Because& because);
    void wakeReaders(CellId cell);
    void enqueue(TaskId task, CellId wokenBy);
    Worklist* firstBusyWorklist();
    Visit nextVisit(Worklist& worklist);
    Stop reasonToStop();
    void runStep(Analysis& analysis, const Visit& visit);
    void markStepBoundary();
    Moment now() const { return static_cast<Moment>(m_trace.visits.size()); }

    SolverSettings m_settings;
    Trace m_trace;
    std::vector<Worklist> m_worklists;
    Table<TaskId, TaskState> m_tasks;
    Table<CellId, SubscriptionId> m_readers;
    Table<SubscriptionId, Subscription> m_subscriptions;
    std::vector<std::uint32_t> m_changedSlots;
    std::vector<SubscriptionId> m_waking;
    TaskId m_running;
    std::size_t m_choicesMade = 0;
    Moment m_nextInspection = 0;
    bool m_pinsInForce = false;
    /// How many of the cells, tasks and domains belong to foundations.
    std::uint32_t m_foundationCells = 0;
    std::uint32_t m_foundationTasks = 0;
    std::ptrdiff_t m_foundationDomains = 0;
};

} // namespace fixscope
