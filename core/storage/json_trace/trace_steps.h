#pragma once

#include "core/storage/json_trace/trace_directory.h"
#include "core/storage/json_trace/trace_lattice.h"
#include "core/storage/json_trace/trace_names.h"
#include "core/storage/json_trace/trace_rules.h"

namespace fixscope {

/// Builds a Trace from the records of an imported one, other than its header, module and graph.
class TraceSteps {
public:
    explicit TraceSteps(const Program& program);

    /// Throws InputError.
    void read(const Record& record);
    Trace finish() &&;

private:
    struct TaskState {
        /// This is set while the task waits on a worklist.
        std::optional<Visit> waiting;
        Moment lastVisit = 0;
    };

    void readStep(const Record& record);
    void readUpdate(const Record& update, const Record& step);
    void readPhase(const Record& record);
    void readOrdered(const Record& record);
    void declareLattice(const Record& record);
    void declareCell(const Record& record);
    void declareTask(const Record& record);

    Anchor anchorIn(const Record& record, const std::string& name);
    std::size_t latticeIn(const Record& record);
    CellId cellNamed(const std::string& name);
    CellId addCell(const Anchor& anchor, std::size_t lattice, Value initial, const Rule& rule);
    TaskId taskNamed(const std::string& name);
    TaskId addTask(const Anchor& anchor, const std::string& worklist);
    void conclude(CellId cell, const Json* value, const Record& words,
                  std::span<const CellId> causes, OperationId about);
    void queue(const Record& record, bool isInStep);
    CellId wakerOf(const Visit& visit) const;
    void markBoundary();
    Moment now() const { return static_cast<Moment>(m_trace.visits.size()); }

    Trace m_trace;
    TraceNames m_names;
    TraceRules m_rules;
    std::deque<TraceLattice> m_lattices;
    std::unordered_map<std::string, std::size_t> m_latticesByName;
    // A name means what it was declared as. Any other is read in the present scope.
    TraceDirectory<CellId> m_cells;
    TraceDirectory<TaskId> m_tasks;
    Table<CellId, std::size_t> m_latticeOfCell;
    /// For each cell, the step that last changed it.
    Table<CellId, Moment> m_changedAt;
    Table<TaskId, TaskState> m_taskStates;
    bool m_hasEnded = false;
};

} // namespace fixscope
