#include "core/storage/snapshot.h"
#include "core/storage/sqlite/column.h"
#include "core/storage/sqlite/packed_trace.h"
#include "core/storage/vocabulary.h"

#include <functional>

namespace fixscope {
namespace {

std::uint32_t positionOf(Value value) {
    return static_cast<std::uint32_t>(value);
}

class TracePacker {
public:
    TracePacker(Database& database, std::uint32_t id, const Run& run)
        : m_database(database), m_id(id), m_run(run), m_trace(run.trace), m_snapshot(run.trace) {}

    void pack() {
        packList(m_database, m_id, "worklists", m_trace.worklists);
        packList(m_database, m_id, "warnings", m_trace.warnings);
        for (const Phase& phase : m_trace.phases) {
            m_database.insert("phases", m_id, phase.name, phaseWords.wordFor(phase.kind),
                              phase.start);
        }
        for (const Rule* rule : m_snapshot.rules()) {
            m_database.insert("rules", m_id, rule->name, rule->brief, rule->sentence,
                              roleWords.wordFor(rule->role));
        }
        for (std::size_t lattice = 0; lattice < m_snapshot.domainCount(); ++lattice) {
            packLattice(lattice);
        }
        packCellsAndTasks();
        packSteps();
    }

private:
    /// Makes a column of `field` of each of `rows`.
    template <typename Rows, typename Field = std::identity>
    void column(const std::string& name, const Rows& rows, Field field = {}) {
        ColumnWriter writer;
        for (const auto& row : rows) {
            writer.add(std::invoke(field, row));
        }
        m_database.insert("columns", m_id, name, Blob{writer.packed()});
    }

    void packLattice(std::size_t number) {
        const StoredDomain& domain = m_snapshot.domain(number);
        m_database.insert("lattices", m_id, reportWords.wordFor(domain.report()),
                          orderingWords.wordFor(domain.ordering), domain.mark);
        for (const State& state : domain.states()) {
            m_database.insert("states", m_id, number, state.name, toneWords.wordFor(state.tone));
        }
        const std::string lattice = fmt::format("lattice{}.", number);
        column(lattice + "value.state", domain.values, &StoredValue::state);
        column(lattice + "value.detail", domain.values, &StoredValue::detail);
        column(lattice + "value.has_shown", domain.values,
               [](const StoredValue& value) { return value.shown ? 1U : 0U; });
        column(lattice + "value.shown", domain.values,
               [](const StoredValue& value) { return value.shown.value_or(""); });
        column(lattice + "value.links", domain.values,
               [](const StoredValue& value) { return value.links.size(); });
        std::vector<const Link*> links;
        for (const StoredValue& value : domain.values) {
            for (const Link& link : value.links) {
                links.push_back(&link);
            }
        }
        column(lattice + "link.operation", links, &Link::operation);
        column(lattice + "link.label", links, &Link::label);
        column(lattice + "link.group", links, &Link::group);
        packSharing(domain, lattice);
        column(lattice + "landmark", domain.landmarkValues, positionOf);
        column(lattice + "exception.lower", domain.exceptions,
               [](const auto& exception) { return positionOf(exception.first.first); });
        column(lattice + "exception.higher", domain.exceptions,
               [](const auto& exception) { return positionOf(exception.first.second); });
        column(lattice + "exception.holds", domain.exceptions,
               [](const auto& exception) { return exception.second ? 1U : 0U; });
    }

    void packSharing(const StoredDomain& domain, const std::string& lattice) {
        if (std::ranges::none_of(
                domain.values, [](const StoredValue& value) { return value.set || value.base; })) {
            return;
        }
        column(lattice + "member.printed", domain.sets.members(), &StoredSets::Member::printed);
        column(lattice + "member.shown", domain.sets.members(), &StoredSets::Member::shown);
        column(lattice + "value.base", domain.values, [](const StoredValue& value) {
            return value.base ? positionOf(*value.base) + 1 : 0;
        });
        column(lattice + "value.is_set", domain.values,
               [](const StoredValue& value) { return value.set ? 1U : 0U; });
        std::vector<StoredSets::Difference> differences;
        for (const StoredValue& value : domain.values) {
            if (value.set) {
                differences.push_back(domain.sets.between(domain.baseSet(value), *value.set));
            }
        }
        for (const auto& [name, side] : {std::pair{"gained", &StoredSets::Difference::gained},
                                         std::pair{"lost", &StoredSets::Difference::lost}}) {
            std::vector<Powerset::Item> members;
            column(lattice + "set." + name, differences, [&, side = side](const auto& difference) {
                std::ranges::copy(difference.*side, std::back_inserter(members));
                return (difference.*side).size();
            });
            column(lattice + name, members);
        }
    }

    template <typename Rows>
    void packAnchors(const std::string& table, const Rows& rows) {
        const Program& program = *m_run.program;
        column(table + ".operation", rows, [&](const auto& row) {
            const EdgeId edge = row.anchor.edge();
            return edge ? program.label(program.edges[edge].from) : row.anchor.operation;
        });
        column(table + ".target", rows, [&](const auto& row) {
            const EdgeId edge = row.anchor.edge();
            return edge ? program.label(program.edges[edge].to) : OperationId();
        });
        column(table + ".part", rows,
               [](const auto& row) { return row.anchor.edge() ? 0U : row.anchor.part; });
        column(table + ".context", rows,
               [](const auto& row) { return std::uint32_t{row.anchor.context}; });
    }

    void packCellsAndTasks() {
        column("part", m_trace.parts);
        column("context", m_trace.contexts);
        packAnchors("cell", m_trace.cells);
        column("cell.lattice", m_trace.cells.ids(),
               [&](CellId cell) { return m_snapshot.domainOf(cell); });
        column("cell.value", m_trace.cells.ids(), [&](CellId cell) {
            return positionOf(m_snapshot.stored(cell, m_trace.cells[cell].initial));
        });
        column("cell.rule", m_trace.cells,
               [&](const CellRecord& cell) { return m_snapshot.numberOf(cell.initialRule); });
        column("pinned", m_trace.pinned);
        packAnchors("task", m_trace.tasks);
        column("task.worklist", m_trace.tasks, &TaskRecord::worklist);
        column("settled", m_trace.settledTasks);
        column("choice.step", m_run.options.choices, &Choice::step);
        column("choice.task", m_run.options.choices, &Choice::task);
    }

    void packSteps() {
        column("visit.task", m_trace.visits, &Visit::task);
        column("visit.queued", m_trace.visits, &Visit::queuedAt);
        column("visit.woken", m_trace.visits, &Visit::wokenBy);
        column("moment.reads", m_trace.steps, &StepRecord::firstRead);
        column("moment.updates", m_trace.steps, &StepRecord::firstUpdate);
        column("moment.queued", m_trace.steps, &StepRecord::firstQueued);
        column("read", m_trace.readPool);
        column("queued", m_trace.queuedPool);
        column("cause", m_trace.causePool);
        column("update.cell", m_trace.updates, &Update::cell);
        column("update.value", m_trace.updates, [&](const Update& update) {
            return update.changed() ? positionOf(m_snapshot.stored(update.cell, update.after)) + 1
                                    : 0;
        });
        column("update.rule", m_trace.updates,
               [&](const Update& update) { return m_snapshot.numberOf(update.rule); });
        column("update.causes", m_trace.updates, &Update::firstCause);
        column("update.about", m_trace.updates, &Update::about);
    }

    Database& m_database;
    std::uint32_t m_id;
    const Run& m_run;
    const Trace& m_trace;
    Snapshot m_snapshot;
};

} // namespace

void packTrace(Database& database, std::uint32_t id, const Run& run) {
    if (run.trace.bytes() > mostTableBytes) {
        throw InputError("the trace takes more than the limit of 2 GiB");
    }
    TracePacker(database, id, run).pack();
}

void packList(Database& database, std::uint32_t owner, std::string_view name,
              std::span<const std::string> items) {
    for (const std::string& item : items) {
        database.insert("lists", owner, name, item);
    }
}

} // namespace fixscope
