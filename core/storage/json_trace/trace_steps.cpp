#include "core/storage/json_trace/trace_steps.h"

#include "core/storage/vocabulary.h"

namespace fixscope {
namespace {

constexpr std::size_t mostWorklists = 16;
constexpr std::size_t mostCauses = 100'000'000;

} // namespace

TraceSteps::TraceSteps(const Program& program)
    : m_names(program, m_trace), m_cells(program), m_tasks(program) {
    m_trace.imported = true;
    m_trace.ruleStorage = m_rules.storage();
}

void TraceSteps::read(const Record& record) {
    if (m_hasEnded) {
        throw InputError("nothing may follow the `end` record");
    }
    // A record may mention those of later kinds in this list, so the order matters.
    if (record.has("step")) {
        readStep(record);
    } else if (record.has("cell") && !record.has("set")) {
        declareCell(record);
    } else if (record.has("task")) {
        declareTask(record);
    } else if (record.has("ordered")) {
        readOrdered(record);
    } else if (record.has("lattice")) {
        declareLattice(record);
    } else if (record.has("rule")) {
        m_rules.declare(record);
    } else if (record.has("phase")) {
        readPhase(record);
    } else if (record.has("queue")) {
        queue(record, false);
    } else if (record.has("updates") && now() == 0) {
        for (const Json& update : record.list("updates")) {
            readUpdate(Record(update), record);
        }
    } else if (record.has("function")) {
        if (!m_names.enter(record.text("function"))) {
            throw InputError("there is no function `" + record.text("function") + '`');
        }
    } else if (record.has("warning")) {
        m_trace.warnings.push_back(record.text("warning"));
    } else if (record.has("end")) {
        setEnding(m_trace, record.text("end"));
        m_hasEnded = true;
    } else if (!record.has("block") && !record.has("node")) {
        throw InputError("this record is none of step, cell, task, lattice, ordered, rule, phase, "
                         "queue, function, block, node, warning and end");
    }
}

void TraceSteps::readStep(const Record& record) {
    if (m_trace.phases.empty()) {
        m_trace.phases.push_back({"run"});
    }
    if (m_trace.steps.empty()) {
        markBoundary();
    }
    const TaskId task = taskNamed(record.text("step"));
    // A task that was never queued has not waited at any moment.
    Visit visit =
        std::exchange(m_taskStates[task].waiting, {}).value_or(Visit{task, now() + 1, {}});
    if (record.has("woken")) {
        const std::string waker = record.text("woken");
        visit.wokenBy = waker.empty() ? CellId() : cellNamed(waker);
    }
    m_trace.visits.push_back(visit);

    const Json* set = record.find("set");
    if (set != nullptr && !set->is_object()) {
        throw InputError("`set` should be an object, from cells to their values");
    }
    const std::size_t firstRead = m_trace.readPool.size();
    for (const Json& name : record.list("read")) {
        m_trace.readPool.push_back(cellNamed(Record::textOf(name, "read")));
    }
    const auto reads = std::span(m_trace.readPool).subspan(firstRead);
    const std::uint32_t firstUpdate = m_trace.updates.size();
    for (const Json& update : record.list("updates")) {
        readUpdate(Record(update), record);
    }
    if (set != nullptr) {
        for (const auto& [name, value] : set->items()) {
            conclude(cellNamed(Record::textOf(name, "set")), &value, record, reads, {});
        }
    }
    if (m_trace.updates.size() == firstUpdate) {
        conclude({}, nullptr, record, reads, {});
    }
    m_taskStates[task].lastVisit = now();
    queue(record, true);
    markBoundary();
}

void TraceSteps::readUpdate(const Record& update, const Record& step) {
    const Json* value = update.find("value");
    const CellId cell = update.has("cell") ? cellNamed(update.text("cell")) : CellId();
    if (!cell && (value != nullptr || now() == 0)) {
        throw InputError("this update needs a `cell`");
    }
    std::vector<CellId> causes;
    for (const Json& cause : update.list("causes")) {
        causes.push_back(cellNamed(Record::textOf(cause, "causes")));
    }
    OperationId about;
    if (const Json* mentioned = update.find("about")) {
        about = m_names.operation(Record(*mentioned).text("scope"), Record(*mentioned).text("id"));
    }
    conclude(cell, value, update.has("rule") || update.has("why") ? update : step, causes, about);
}

void TraceSteps::conclude(CellId cell, const Json* value, const Record& words,
                          std::span<const CellId> causes, OperationId about) {
    const Value before = cell ? m_trace.finalValues[cell] : Value();
    const Value after =
        value != nullptr ? m_lattices[m_latticeOfCell[cell]].valueOf(*value) : before;
    const Rule* usual = &TraceRules::onlyVisited;
    if (cell) {
        usual = before != after         ? &TraceRules::becomes
                : m_changedAt[cell] > 0 ? &TraceRules::staysAsExplained
                                        : &TraceRules::stays;
        m_trace.finalValues[cell] = after;
        m_changedAt[cell] = before != after ? now() : m_changedAt[cell];
    }
    m_trace.updates.add({m_rules.in(words, usual), cell, before, after, now(),
                         static_cast<std::uint32_t>(m_trace.causePool.size()), about});
    m_trace.causePool.insert(m_trace.causePool.end(), causes.begin(), causes.end());
    // Each cell that a step sets has all of its reads for causes, so this can outgrow the file.
    if (m_trace.causePool.size() > mostCauses) {
        throw InputError("the steps have more than the limit of 100 million causes");
    }
}

void TraceSteps::queue(const Record& record, bool isInStep) {
    for (const Json& name : record.list("queue")) {
        const TaskId task = taskNamed(Record::textOf(name, "queue"));
        if (m_taskStates[task].waiting) {
            continue;
        }
        Visit visit{task, now(), {}};
        if (isInStep) {
            visit.wokenBy = wakerOf(visit);
            m_trace.queuedPool.push_back(task);
        }
        m_taskStates[task].waiting = visit;
    }
}

/// Finds what woke a task: a cell that it read last time and that has just changed.
CellId TraceSteps::wakerOf(const Visit& visit) const {
    // A wide join would otherwise be searched whole for each of its inputs.
    constexpr std::size_t readsSearched = 32;
    const Moment last = m_taskStates[visit.task].lastVisit;
    if (last == 0 || last == now()) {
        return {};
    }
    const auto reads = m_trace.readsOf(last);
    for (const CellId cell : reads.first(std::min(reads.size(), readsSearched))) {
        if (m_changedAt[cell] == now()) {
            return cell;
        }
    }
    return {};
}

void TraceSteps::readPhase(const Record& record) {
    m_trace.phases.push_back(
        {record.text("phase"), phaseWords.parse(record.text("kind", "ascending")), now()});
    m_names.enter(record.text("phase"));
    queue(record, false);
}

void TraceSteps::readOrdered(const Record& record) {
    const auto pair = record.list("ordered");
    if (pair.size() != 2) {
        throw InputError("`ordered` should be [LOWER, HIGHER]");
    }
    TraceLattice& lattice = m_lattices[latticeIn(record)];
    const Value lower = lattice.valueOf(pair[0]);
    const Value higher = lattice.valueOf(pair[1]);
    lattice.domain().exceptions[{lower, higher}] = !record.has("holds") || record.flag("holds");
}

void TraceSteps::declareLattice(const Record& record) {
    if (!m_latticesByName.try_emplace(record.text("lattice"), m_lattices.size()).second) {
        throw InputError("the lattice `" + record.text("lattice") + "` is declared twice");
    }
    auto domain = std::make_unique<StoredDomain>();
    m_lattices.emplace_back(*domain, record, m_names);
    m_trace.domains.push_back(std::move(domain));
}

std::size_t TraceSteps::latticeIn(const Record& record) {
    if (record.has("lattice")) {
        const auto found = m_latticesByName.find(record.text("lattice"));
        if (found == m_latticesByName.end()) {
            throw InputError("no lattice `" + record.text("lattice") + "` has been declared");
        }
        return found->second;
    }
    if (m_lattices.empty()) {
        throw InputError(
            R"(declare a lattice first, such as {"lattice": "sets", "order": "subset"})");
    }
    return 0;
}

Anchor TraceSteps::anchorIn(const Record& record, const std::string& name) {
    return record.has("id") ? m_names.find({record.text("scope"), record.text("id"),
                                            record.text("part"), record.text("context")})
                            : m_names.parse(name);
}

void TraceSteps::declareCell(const Record& record) {
    const std::string name = record.text("cell");
    const Anchor anchor = anchorIn(record, name);
    if (record.has("id") ? m_cells.named(name) : m_cells.at(anchor)) {
        throw InputError("the cell `" + name + "` has been declared or used already");
    }
    const Json* value = record.find("value");
    const std::size_t number = latticeIn(record);
    TraceLattice& lattice = m_lattices[number];
    const CellId cell =
        addCell(anchor, number, value != nullptr ? lattice.valueOf(*value) : lattice.bottom(),
                *m_rules.in(record, &TraceRules::startsAt));
    if (record.has("id")) {
        m_cells.setName(name, cell);
    }
    if (record.flag("pinned")) {
        m_trace.pinned.push_back(cell);
    }
}

CellId TraceSteps::cellNamed(const std::string& name) {
    if (const CellId found = m_cells.named(name)) {
        return found;
    }
    const Anchor anchor = m_names.parse(name);
    if (const CellId found = m_cells.at(anchor)) {
        return found;
    }
    const std::size_t lattice = latticeIn(Record(Json::object()));
    return addCell(anchor, lattice, m_lattices[lattice].bottom(), TraceRules::startsAt);
}

CellId TraceSteps::addCell(const Anchor& anchor, std::size_t lattice, Value initial,
                           const Rule& rule) {
    m_trace.finalValues.add(initial);
    m_latticeOfCell.add(lattice);
    m_changedAt.add(0);
    const CellId cell = m_trace.cells.add({anchor, initial, &rule, &m_lattices[lattice].domain()});
    m_cells.put(anchor, cell);
    return cell;
}

void TraceSteps::declareTask(const Record& record) {
    const std::string name = record.text("task");
    const Anchor anchor = anchorIn(record, name);
    if (record.has("id") ? m_tasks.named(name) : m_tasks.at(anchor)) {
        throw InputError("the task `" + name + "` has been declared or used already");
    }
    const TaskId task = addTask(anchor, record.text("worklist", "task"));
    if (record.has("id")) {
        m_tasks.setName(name, task);
    }
    if (record.flag("settled")) {
        m_trace.settledTasks.push_back(task);
    }
}

TaskId TraceSteps::taskNamed(const std::string& name) {
    if (const TaskId found = m_tasks.named(name)) {
        return found;
    }
    const Anchor anchor = m_names.parse(name);
    const TaskId found = m_tasks.at(anchor);
    return found ? found : addTask(anchor, "task");
}

TaskId TraceSteps::addTask(const Anchor& anchor, const std::string& worklist) {
    auto& worklists = m_trace.worklists;
    const auto position =
        static_cast<std::uint32_t>(std::ranges::find(worklists, worklist) - worklists.begin());
    if (position == mostWorklists) {
        throw InputError("a trace may have 16 worklists at most");
    }
    if (position == worklists.size()) {
        worklists.push_back(worklist);
    }
    m_taskStates.add({});
    const TaskId task = m_trace.tasks.add({anchor, position});
    m_tasks.put(anchor, task);
    return task;
}

void TraceSteps::markBoundary() {
    m_trace.steps.push_back({static_cast<std::uint32_t>(m_trace.readPool.size()),
                             m_trace.updates.size(),
                             static_cast<std::uint32_t>(m_trace.queuedPool.size())});
}

Trace TraceSteps::finish() && {
    if (m_trace.steps.empty()) {
        markBoundary();
    }
    if (m_trace.phases.empty()) {
        m_trace.phases.push_back({"run"});
    }
    if (m_lattices.empty()) {
        declareLattice(Record(Json{{"lattice", "values"}}));
    }
    const Moment end = now();
    for (const TaskState& state : m_taskStates) {
        if (state.waiting) {
            m_trace.visits.push_back(*state.waiting);
        }
    }
    std::ranges::stable_sort(std::span(m_trace.visits).subspan(end), {}, &Visit::queuedAt);

    // Sets on the sides of blocks print as our own block analyses do: `in` or `out`, then the set.
    std::vector<bool> isAllSides(m_lattices.size(), true);
    for (const CellId cell : m_trace.cells.ids()) {
        if (!m_trace.partOf(m_trace.cells[cell].anchor).starts_with(' ')) {
            isAllSides[m_latticeOfCell[cell]] = false;
        }
    }
    for (std::size_t number = 0; const TraceLattice& lattice : m_lattices) {
        const Ordering ordering = lattice.domain().ordering;
        if (isAllSides[number++] && lattice.leavesReportOpen() &&
            (ordering == Ordering::Subset || ordering == Ordering::Superset)) {
            lattice.domain().howReported = Domain::Report::PartWithValue;
        }
    }
    return std::move(m_trace);
}

} // namespace fixscope
