// A session may be anybody's, so every number is checked before anything is indexed by it.

#include "core/storage/json_trace/trace_names.h"
#include "core/storage/sqlite/column.h"
#include "core/storage/sqlite/packed_trace.h"
#include "core/storage/vocabulary.h"

namespace fixscope {
namespace {

constexpr std::size_t mostWorklistsStored = 64;

class TraceUnpacker {
public:
    TraceUnpacker(Database& database, std::uint32_t id, const Program& program,
                  std::span<const OperationId> operations)
        : m_database(database), m_id(id), m_program(program), m_operations(operations) {
        for (Statement row = rows("name, data", "columns"); row.next();) {
            std::string name = row.text();
            m_columns[std::move(name)] = row.text();
        }
    }

    Trace unpack(RunOptions& options) && {
        m_trace.worklists = unpackList(m_database, m_id, "worklists");
        m_trace.warnings = unpackList(m_database, m_id, "warnings");
        unpackRules();
        unpackLattices();
        unpackCells();
        unpackTasks(options);
        unpackSteps();
        unpackUpdates();
        unpackPhases();
        if (m_trace.domains.empty() || m_trace.worklists.size() > mostWorklistsStored) {
            refuseDamaged("a run has no lattice, or too many worklists");
        }
        return std::move(m_trace);
    }

private:
    Statement rows(const std::string& fields, const std::string& table) {
        return m_database.query(
            "SELECT " + fields + " FROM " + table + " WHERE run = ? ORDER BY rowid", m_id);
    }

    ColumnReader column(const std::string& name) {
        const auto found = m_columns.find(name);
        if (found == m_columns.end()) {
            refuseDamaged("the column " + name + " is missing");
        }
        return {name, found->second};
    }

    /// Opens the column whose length decides how many rows its table has.
    ColumnReader leadingColumn(const std::string& name, std::size_t rowBytes) {
        ColumnReader reader = column(name);
        reader.checkNumbersFit(rowBytes);
        return reader;
    }

    template <typename Id>
    std::vector<Id> indices(const std::string& name, std::size_t bound) {
        std::vector<Id> all;
        for (ColumnReader reader = leadingColumn(name, sizeof(Id)); reader.hasMore();) {
            all.push_back(static_cast<Id>(reader.number(bound)));
        }
        return all;
    }

    std::vector<std::string> texts(const std::string& name) {
        std::vector<std::string> all;
        ColumnReader reader = column(name);
        reader.checkTextsFit();
        while (reader.hasMore()) {
            all.push_back(reader.text());
        }
        reader.check(!all.empty());
        return all;
    }

    OperationId operationOrNone(ColumnReader& reader) const {
        const auto stored =
            reader.indexOrNone<OperationId>(static_cast<std::uint32_t>(m_operations.size()));
        reader.check(!stored || m_operations[stored.value]);
        return stored ? m_operations[stored.value] : stored;
    }

    OperationId operation(ColumnReader& reader) const {
        const OperationId found = operationOrNone(reader);
        reader.check(static_cast<bool>(found));
        return found;
    }

    const Rule* rule(ColumnReader& reader) const {
        return &(*m_rules)[reader.number(m_rules->size())];
    }

    void unpackRules() {
        m_trace.ruleStorage = m_rules;
        for (Statement row = rows("name, brief, sentence, role", "rules"); row.next();) {
            std::string name = row.text();
            std::string brief = row.text();
            std::string sentence = row.text();
            m_rules->add(std::move(name), std::move(brief), std::move(sentence),
                         roleWords.parse(row.text()));
        }
    }

    void unpackLattices() {
        for (Statement row = rows("report, ordering, fresh_mark", "lattices"); row.next();) {
            auto domain = std::make_unique<StoredDomain>();
            domain->howReported = reportWords.parse(row.text());
            domain->ordering = orderingWords.parse(row.text());
            domain->mark = row.text();
            m_domains.push_back(domain.get());
            m_trace.domains.push_back(std::move(domain));
        }
        for (Statement row = rows("lattice, name, tone", "states"); row.next();) {
            StoredDomain& domain = *m_domains[row.number(m_domains.size())];
            std::string name = row.text();
            domain.addState(std::move(name), toneWords.parse(row.text()));
        }
        for (std::size_t number = 0; number < m_domains.size(); ++number) {
            unpackValues(*m_domains[number], fmt::format("lattice{}.", number));
        }
    }

    void unpackValues(StoredDomain& domain, const std::string& lattice) {
        // Each value is used by some update or cell, which bounds how many there can be.
        ColumnReader state = leadingColumn(lattice + "value.state", sizeof(Update));
        ColumnReader detail = column(lattice + "value.detail");
        ColumnReader hasShown = column(lattice + "value.has_shown");
        ColumnReader shown = column(lattice + "value.shown");
        ColumnReader links = column(lattice + "value.links");
        ColumnReader linked = leadingColumn(lattice + "link.operation", sizeof(Link));
        ColumnReader label = column(lattice + "link.label");
        ColumnReader group = column(lattice + "link.group");
        state.check(!domain.states().empty());
        while (state.hasMore()) {
            StoredValue value{state.number(domain.states().size()), detail.text(), shown.text()};
            if (hasShown.number(2) == 0) {
                value.shown.reset();
            }
            for (std::uint32_t left = links.number(); left > 0; --left) {
                value.links.push_back({operation(linked), label.text(), group.text()});
            }
            domain.values.push_back(std::move(value));
        }
        if (m_columns.contains(lattice + "value.base")) {
            unpackSharing(domain, lattice);
        }
        const std::size_t count = domain.values.size();
        domain.landmarkValues = indices<Value>(lattice + "landmark", count);
        ColumnReader higher = column(lattice + "exception.higher");
        ColumnReader holds = column(lattice + "exception.holds");
        for (const Value lower : indices<Value>(lattice + "exception.lower", count)) {
            domain.exceptions[{lower, Value{higher.number(count)}}] = holds.number(2) == 1;
        }
    }

    void unpackSharing(StoredDomain& domain, const std::string& lattice) {
        std::vector<StoredSets::Member> members;
        ColumnReader shown = column(lattice + "member.shown");
        shown.checkTextsFit();
        for (ColumnReader printed = column(lattice + "member.printed"); printed.hasMore();) {
            members.push_back({printed.text(), shown.text()});
        }
        domain.sets = StoredSets(std::move(members));
        const auto takeMembers = [&](ColumnReader& counts, ColumnReader& numbers) {
            std::vector<Powerset::Item> items;
            const std::size_t bound = domain.sets.members().size();
            for (std::uint32_t left = counts.number(bound + 1); left > 0; --left) {
                items.push_back(numbers.number(bound));
            }
            return items;
        };
        ColumnReader base = column(lattice + "value.base");
        ColumnReader isSet = column(lattice + "value.is_set");
        ColumnReader gainedCount = column(lattice + "set.gained");
        ColumnReader lostCount = column(lattice + "set.lost");
        ColumnReader gained = column(lattice + "gained");
        ColumnReader lost = column(lattice + "lost");
        for (std::size_t earlier = 0; StoredValue & value : domain.values) {
            if (const std::uint32_t number = base.number(++earlier); number != 0) {
                value.base = Value{number - 1};
            }
            if (isSet.number(2) == 1) {
                value.set =
                    domain.sets.apply(domain.baseSet(value), {takeMembers(gainedCount, gained),
                                                              takeMembers(lostCount, lost)});
            }
        }
    }

    std::vector<Anchor> anchors(const std::string& table) {
        ColumnReader anchored = leadingColumn(table + ".operation", sizeof(CellRecord));
        ColumnReader target = column(table + ".target");
        ColumnReader part = column(table + ".part");
        ColumnReader context = column(table + ".context");
        std::vector<Anchor> all;
        while (anchored.hasMore()) {
            Anchor anchor = anchorAt(m_program, operation(anchored), operationOrNone(target));
            const std::uint32_t number = part.number(m_trace.parts.size());
            anchor.part = anchor.edge() ? anchor.part : number;
            anchor.context = context.number(m_trace.contexts.size()) & 0xFFFFFFU;
            all.push_back(anchor);
        }
        return all;
    }

    void unpackCells() {
        m_trace.parts = texts("part");
        m_trace.contexts = texts("context");
        ColumnReader lattice = column("cell.lattice");
        ColumnReader value = column("cell.value");
        ColumnReader initialRule = column("cell.rule");
        for (const Anchor& anchor : anchors("cell")) {
            const StoredDomain* domain = m_domains[lattice.number(m_domains.size())];
            const Value initial{value.number(domain->values.size())};
            m_trace.cells.add({anchor, initial, rule(initialRule), domain});
            m_trace.finalValues.add(initial);
        }
        m_trace.pinned = indices<CellId>("pinned", m_trace.cells.size());
    }

    void unpackTasks(RunOptions& options) {
        ColumnReader worklist = column("task.worklist");
        for (const Anchor& anchor : anchors("task")) {
            m_trace.tasks.add({anchor, worklist.number(m_trace.worklists.size())});
        }
        m_trace.settledTasks = indices<TaskId>("settled", m_trace.tasks.size());
        ColumnReader task = column("choice.task");
        for (ColumnReader step = leadingColumn("choice.step", sizeof(Choice)); step.hasMore();) {
            options.choices.push_back({step.number(), TaskId(task.number())});
        }
    }

    void unpackSteps() {
        m_trace.readPool = indices<CellId>("read", m_trace.cells.size());
        m_trace.queuedPool = indices<TaskId>("queued", m_trace.tasks.size());
        m_trace.causePool = indices<CellId>("cause", m_trace.cells.size());
        ColumnReader reads = leadingColumn("moment.reads", sizeof(StepRecord));
        ColumnReader updates = column("moment.updates");
        ColumnReader queued = column("moment.queued");
        for (StepRecord last; m_trace.steps.empty() || reads.hasMore();) {
            const StepRecord next{reads.number(m_trace.readPool.size() + 1), updates.number(),
                                  queued.number(m_trace.queuedPool.size() + 1)};
            reads.check(last.firstRead <= next.firstRead && last.firstUpdate <= next.firstUpdate &&
                        last.firstQueued <= next.firstQueued);
            m_trace.steps.push_back(last = next);
        }
        ColumnReader task = leadingColumn("visit.task", sizeof(Visit));
        ColumnReader queuedAt = column("visit.queued");
        ColumnReader woken = column("visit.woken");
        while (task.hasMore() || m_trace.visits.size() < m_trace.end()) {
            const std::size_t latest =
                std::min<std::size_t>(m_trace.visits.size() + 1, m_trace.end());
            m_trace.visits.push_back({TaskId(task.number(m_trace.tasks.size())),
                                      queuedAt.number(latest + 1),
                                      woken.indexOrNone<CellId>(m_trace.cells.size())});
        }
    }

    void unpackUpdates() {
        ColumnReader cell = leadingColumn("update.cell", sizeof(Update));
        ColumnReader value = column("update.value");
        ColumnReader fired = column("update.rule");
        ColumnReader causes = column("update.causes");
        ColumnReader about = column("update.about");
        Moment step = 0;
        for (std::uint32_t lastCause = 0;
             cell.hasMore() || m_trace.updates.size() < m_trace.steps.back().firstUpdate;) {
            while (step < m_trace.end() &&
                   m_trace.steps[step].firstUpdate <= m_trace.updates.size()) {
                ++step;
            }
            Update update{rule(fired), cell.indexOrNone<CellId>(m_trace.cells.size())};
            cell.check(update.cell || step > 0);
            update.step = step;
            update.firstCause = causes.number(m_trace.causePool.size() + 1);
            causes.check(std::exchange(lastCause, update.firstCause) <= update.firstCause);
            update.about = operationOrNone(about);
            if (update.cell) {
                const auto& domain =
                    static_cast<const StoredDomain&>(*m_trace.cells[update.cell].domain);
                const std::uint32_t changed = value.number(domain.values.size() + 1);
                update.before = m_trace.finalValues[update.cell];
                update.after = changed == 0 ? update.before : Value{changed - 1};
                m_trace.finalValues[update.cell] = update.after;
            } else {
                value.number(1);
            }
            m_trace.updates.add(update);
        }
    }

    void unpackPhases() {
        for (Statement row = rows("name, kind, start", "phases"); row.next();) {
            m_trace.phases.push_back({row.text(), phaseWords.parse(row.text()),
                                      row.number(m_trace.end() + std::uint64_t{1})});
        }
        const auto& phases = m_trace.phases;
        if (!std::ranges::is_sorted(phases, {}, &Phase::start) ||
            (phases.empty() ? !m_trace.visits.empty() : phases.front().start != 0)) {
            refuseDamaged("the phases are out of order");
        }
    }

    Database& m_database;
    std::uint32_t m_id;
    const Program& m_program;
    std::span<const OperationId> m_operations;
    std::map<std::string, std::string> m_columns;
    Trace m_trace;
    std::shared_ptr<StoredRules> m_rules = std::make_shared<StoredRules>();
    std::vector<StoredDomain*> m_domains;
};

} // namespace

Trace unpackTrace(Database& database, std::uint32_t id, const Program& program,
                  std::span<const OperationId> operations, RunOptions& options) {
    return TraceUnpacker(database, id, program, operations).unpack(options);
}

std::vector<std::string> unpackList(Database& database, std::uint32_t owner,
                                    std::string_view name) {
    std::vector<std::string> items;
    Statement row = database.query(
        "SELECT item FROM lists WHERE owner = ? AND name = ? ORDER BY rowid", owner, name);
    while (row.next()) {
        items.push_back(row.text());
    }
    return items;
}

} // namespace fixscope
