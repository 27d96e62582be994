#include "core/storage/json_trace/trace_writer.h"

#include "core/debug/wakeups.h"
#include "core/storage/json_trace/lattice_writer.h"
#include "core/storage/json_trace/trace_reader.h"
#include "core/storage/snapshot.h"
#include "core/storage/stored_module.h"
#include "core/storage/vocabulary.h"
#include "core/support/system/file.h"

#include <unordered_set>

namespace fixscope {
namespace {

constexpr std::size_t pieceBytes = std::size_t{1} << 16U;

/// Gives each cell or task a unique name, quoted for JSON.
class Handles {
public:
    const std::string& add(const std::string& wish) {
        std::string name = quote(wish);
        while (!m_taken.insert(name).second) {
            name = quote(wish + '~' + std::to_string(++m_clashes));
        }
        return m_names.emplace_back(std::move(name));
    }
    const std::string& operator[](std::size_t position) const { return m_names[position]; }

private:
    std::vector<std::string> m_names;
    std::unordered_set<std::string> m_taken;
    std::size_t m_clashes = 1;
};

class TraceWriter {
public:
    TraceWriter(const Run& run, const std::function<void(std::string_view)>& write)
        : m_run(run), m_trace(run.trace), m_write(write), m_snapshot(run.trace),
          m_keys(*run.program, Keys::Naming::Ids) {}

    void writeAll() {
        checkSize();
        writeOpening();
        for (std::size_t domain = 0; domain < m_snapshot.domainCount(); ++domain) {
            emit(m_lattices.emplace_back(m_snapshot.domain(domain), domain, m_keys).declaration());
        }
        writeRules();
        writeCells();
        writeTasks();
        writeSteps();
        for (LatticeWriter& lattice : m_lattices) {
            for (const auto& [pair, holds] : lattice.domain().exceptions) {
                emit(lattice.exception(pair, holds));
            }
        }
        for (const std::string& warning : m_trace.warnings) {
            emit(ObjectText().text("warning", warning));
        }
        emit(ObjectText().text("end", endingOf(m_trace)));
        m_write(m_pending);
    }

private:
    void emit(ObjectText&& record) { emit(record); }
    void emit(ObjectText& record) {
        m_pending.append(record.done()) += '\n';
        if (m_pending.size() >= pieceBytes) {
            m_write(m_pending);
            m_pending.clear();
        }
    }

    /// A trace spells out each value wherever it stands, however little that differs from the last.
    void checkSize() const {
        std::size_t bytes = 0;
        std::vector<std::vector<WrittenSize>> sizes;
        const auto count = [&](std::size_t domain, Value stored) {
            WrittenSize& size = sizes[domain][static_cast<std::size_t>(stored)];
            bytes += size.eachTime + std::exchange(size.firstTime, 0);
        };
        for (std::size_t domain = 0; domain < m_snapshot.domainCount(); ++domain) {
            sizes.push_back(writtenSizes(m_snapshot.domain(domain)));
            for (const auto& [pair, holds] : m_snapshot.domain(domain).exceptions) {
                count(domain, pair.first);
                count(domain, pair.second);
            }
        }
        for (const CellId cell : m_trace.cells.ids()) {
            count(m_snapshot.domainOf(cell), m_snapshot.stored(cell, m_trace.cells[cell].initial));
        }
        for (const Update& update : m_trace.updates) {
            if (update.changed()) {
                count(m_snapshot.domainOf(update.cell),
                      m_snapshot.stored(update.cell, update.after));
            }
        }
        if (bytes > maxFileBytes) {
            throw InputError(fmt::format("written out, the values of this run take {} MiB, and a "
                                         "trace may have 1 GiB; save a session instead",
                                         bytes >> 20U));
        }
    }

    void writeOpening() {
        const RunOptions& options = m_run.options;
        emit(ObjectText()
                 .json("fixscope-trace", std::to_string(traceVersion))
                 .text("analysis", options.analysis)
                 .text("rules", options.rules)
                 .text("order", options.order.text())
                 .textIfAny("only-function", options.function)
                 .list("specializations", options.specializations, quote)
                 .list("pins", options.pins, quote));
        const Input& input = *m_run.input;
        if (isTrace(input.bytes)) {
            m_pending += input.bytes.substr(input.bytes.find('\n') + 1);
            return;
        }
        ObjectText module;
        module.text("module", input.path)
            .textIfAny("prepare", input.options.prepare)
            .textIfAny("stage", input.options.stage)
            .textIfAny("entry", input.options.entry)
            .list("defines", input.options.defines, quote)
            .list("include-folders", input.options.includeFolders, quote)
            .bytes(input.bytes)
            .list("includes", allIncludes(input, *m_run.program), [](const auto& include) {
                return ObjectText().text("name", include.first).bytes(include.second).done();
            });
        if (!m_run.program->compiled.empty()) {
            module.json("compiled", ObjectText().bytes(m_run.program->compiled).done());
        }
        emit(module);
    }

    std::string valueText(CellId cell, Value value) {
        return m_lattices[m_snapshot.domainOf(cell)].text(m_snapshot.stored(cell, value));
    }

    ObjectText declare(std::string_view kind, Handles& handles, const Anchor& anchor) {
        const Key key = m_keys.of(m_trace, anchor);
        ObjectText object;
        object.json(kind, handles.add(key.text()))
            .textIfAny("scope", key.scope)
            .text("id", key.name)
            .textIfAny("part", key.part)
            .textIfAny("context", key.context);
        return object;
    }

    void writeRules() {
        for (const Rule* rule : m_snapshot.rules()) {
            const std::string& handle = m_rules.add(std::string(rule->name));
            const bool explains = rule->role == Rule::Role::Explains;
            emit(ObjectText()
                     .json("rule", handle)
                     .textIfAny("name", handle == quote(rule->name) ? "" : rule->name)
                     .text("brief", rule->brief)
                     .text("why", rule->sentence)
                     .textIfAny("role", explains ? "" : roleWords.wordFor(rule->role)));
        }
    }

    void writeCells() {
        for (const CellId cell : m_trace.cells.ids()) {
            const CellRecord& record = m_trace.cells[cell];
            emit(declare("cell", m_cells, record.anchor)
                     .json("lattice", std::to_string(m_snapshot.domainOf(cell)))
                     .json("value", valueText(cell, record.initial))
                     .json("rule", m_rules[m_snapshot.numberOf(record.initialRule)])
                     .flagIf("pinned", std::ranges::binary_search(m_trace.pinned, cell)));
        }
    }

    void writeTasks() {
        // Our own solver passes over a task only when its analysis knows that it is done.
        std::vector<TaskId> settled = m_trace.settledTasks;
        if (!m_trace.imported) {
            for (const MissedWakeup& passed : findMissedWakeups(m_run.history)) {
                settled.push_back(m_trace.visits[passed.readAt - 1].task);
            }
        }
        std::ranges::sort(settled);
        for (const TaskId task : m_trace.tasks.ids()) {
            emit(declare("task", m_tasks, m_trace.tasks[task].anchor)
                     .text("worklist", m_trace.worklists[m_trace.tasks[task].worklist])
                     .flagIf("settled", std::ranges::binary_search(settled, task)));
        }
    }

    std::string updateText(UpdateId id) {
        const Update& update = m_trace.updates[id];
        ObjectText object;
        if (update.cell) {
            object.json("cell", m_cells[update.cell.value]);
        }
        if (update.changed()) {
            object.json("value", valueText(update.cell, update.after));
        }
        object.json("rule", m_rules[m_snapshot.numberOf(update.rule)])
            .list("causes", m_trace.causesOf(id), [&](CellId cell) { return m_cells[cell.value]; });
        if (update.about) {
            object.json("about", mention(m_keys, update.about).done());
        }
        return object.done();
    }

    void writeSteps() {
        const auto update = [&](UpdateId id) { return updateText(id); };
        const auto cell = [&](CellId id) { return m_cells[id.value]; };
        const auto task = [&](TaskId id) { return m_tasks[id.value]; };
        const Lists<Index<Moment>, TaskId> queuedAt(m_trace.end() + std::size_t{1}, [&](auto add) {
            for (Moment step = 1; const Visit& visit : m_trace.visits) {
                if (visit.queuedAt < step++) {
                    add(Index<Moment>(visit.queuedAt), visit.task);
                }
            }
        });
        if (const IndexRange<UpdateId> early{0, m_trace.steps[0].firstUpdate}; !early.empty()) {
            emit(ObjectText().list("updates", early, update));
        }
        Table<TaskId, Moment> lastQueuer(m_trace.tasks.size(), m_trace.end() + 1);
        std::vector<bool> hasRun(m_trace.tasks.size());
        auto phase = m_trace.phases.begin();
        for (Moment moment = 0;; ++moment) {
            for (; phase != m_trace.phases.end() && phase->start == moment; ++phase) {
                emit(ObjectText()
                         .text("phase", phase->name)
                         .text("kind", phaseWords.wordFor(phase->kind)));
            }
            std::vector<TaskId> outright;
            std::ranges::copy_if(queuedAt[Index<Moment>(moment)], std::back_inserter(outright),
                                 [&](TaskId queued) { return lastQueuer[queued] != moment; });
            if (!outright.empty()) {
                emit(ObjectText().list("queue", outright, task));
            }
            if (moment == m_trace.end()) {
                break;
            }
            const Moment step = moment + 1;
            const Visit& visit = m_trace.visits[moment];
            ObjectText object;
            object.json("step", task(visit.task));
            if (visit.wokenBy) {
                object.json("woken", cell(visit.wokenBy));
            } else if (hasRun[visit.task.value]) {
                // Without the empty field, a reader would guess the waker from the task's last
                // reads.
                object.text("woken", "");
            }
            hasRun[visit.task.value] = true;
            emit(object.list("read", m_trace.readsOf(step), cell)
                     .list("updates", m_trace.updatesOf(step), update)
                     .list("queue", m_trace.queuedBy(step), task));
            for (const TaskId queued : m_trace.queuedBy(step)) {
                lastQueuer[queued] = step;
            }
        }
    }

    const Run& m_run;
    const Trace& m_trace;
    const std::function<void(std::string_view)>& m_write;
    Snapshot m_snapshot;
    Keys m_keys;
    std::vector<LatticeWriter> m_lattices;
    Handles m_rules;
    Handles m_cells;
    Handles m_tasks;
    std::string m_pending;
};

} // namespace

void writeTrace(const Run& run, const std::function<void(std::string_view)>& write) {
    TraceWriter(run, write).writeAll();
}

} // namespace fixscope
