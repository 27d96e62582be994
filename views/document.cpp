#include "views/document.h"

#include "core/debug/keys.h"
#include "core/ir/lookup.h"

#include <algorithm>

namespace fixscope {
namespace {

/// The operation of `to` that goes by the same name as one of `from`, if any does.
OperationId carryOver(const Program& from, OperationId operation, const Program& to) {
    if (!operation || &from == &to) {
        return operation;
    }
    const Key key = Keys(from).of(operation);
    return Keys(to).find(key.scope, key.name);
}

OperationId savedOperation(const Session& session, const std::string& entry) {
    const auto scope = session.view.find(entry + " scope");
    const auto name = session.view.find(entry);
    if (scope == session.view.end() || name == session.view.end()) {
        return {};
    }
    return Keys(*session.runs.front()->program, Keys::Naming::Ids)
        .find(scope->second, name->second);
}

FunctionId startingFunction(const Run& run) {
    const std::string& name = run.options.function;
    return name.empty() ? run.program->entryFunction() : findFunction(*run.program, name);
}

} // namespace

Document::Indices::Indices(const Run& run)
    : waiting(run.trace), tally(run.history, std::array{run.program->operations.ids()}) {}

Document::Document() = default;

void Document::load(const std::string& file, Place place, Opener opener) {
    const auto earlier = place == Place::Kept ? m_run : nullptr;
    m_job.start(
        file,
        [this, earlier, left = here(),
         opener = std::move(opener)](const std::stop_token& stop) -> Job::Delivery {
            const Session session = opener(stop);
            if (stop.stop_requested()) {
                return {};
            }
            const Run& run = *session.runs.front();
            const Program& program = *run.program;
            Visited start{startingFunction(run), {}, {}, run.trace.end()};
            if (earlier) {
                const Program& old = *earlier->program;
                const OperationId header =
                    carryOver(old, old.functions[left.function].header, program);
                const FunctionId function = header ? program.functionOf(header) : FunctionId();
                if (function && !program.functions[function].blocks.empty()) {
                    start.function = function;
                }
                start.operation = carryOver(old, left.operation, program);
                start.cursor = left.cursor == earlier->trace.end() ? start.cursor : left.cursor;
            }
            if (const OperationId header = savedOperation(session, "function")) {
                const FunctionId function = program.functionOf(header);
                const bool hasBody = function && !program.functions[function].blocks.empty();
                start.function = hasBody ? function : start.function;
                start.operation = savedOperation(session, "selection");
            }
            start.cursor = std::min(session.cursor.value_or(start.cursor), run.trace.end());
            return [this, session, start, isKept = earlier != nullptr,
                    indices = std::make_shared<const Indices>(run)] {
                adopt(session, indices, isKept ? Place::Kept : Place::Fresh, start);
            };
        });
}

void Document::adopt(const Session& session, std::shared_ptr<const Indices> indices, Place place,
                     const Visited& start) {
    // Views may still look at the old run until they have heard of the new one.
    const auto old = std::exchange(m_run, session.runs.front());
    m_indices = std::move(indices);
    m_cursor = start.cursor;
    m_function = start.function;
    m_selection = start.operation;
    m_selectedCell = {};
    m_visited.clear();
    emit sessionOpened(session, place);
    emit runChanged(place);
}

void Document::open(const std::string& path, const ReadOptions& read, const RunOptions& options) {
    load(path, Place::Fresh,
         [=](const std::stop_token& stop) { return openFile(path, read, options, stop); });
}

void Document::reload(std::optional<Input> input) {
    load(m_run->input->path, Place::Kept,
         [run = m_run, input = std::move(input)](const std::stop_token& stop) {
             return reopen(*run, input, stop);
         });
}

void Document::setOptions(const RunOptions& options) {
    load(m_run->input->path, Place::Kept, [run = m_run, options](const std::stop_token& stop) {
        return Session{{solveAgain(*run, options, stop)}};
    });
}

void Document::save(std::map<std::string, std::string>& view) const {
    Keys keys(program(), Keys::Naming::Ids);
    for (const auto& [entry, operation] :
         {std::pair("function", program().functions[m_function].header),
          std::pair("selection", m_selection)}) {
        if (operation) {
            view[entry] = keys.nameOf(operation);
            view[entry + std::string(" scope")] = keys.scopeOf(operation);
        }
    }
}

void Document::seek(std::int64_t moment) {
    const auto target = static_cast<Moment>(std::clamp<std::int64_t>(moment, 0, trace().end()));
    if (std::exchange(m_cursor, target) != target) {
        emit cursorChanged();
    }
}

Moment Document::nextStop(bool isForward) const {
    const auto stop = m_stopFinder ? m_stopFinder(m_cursor, isForward) : std::nullopt;
    return stop.value_or(isForward ? trace().end() : 0);
}

OperationId Document::currentOperation() const {
    return m_cursor == 0 ? OperationId() : trace().anchorOf(m_cursor).operation;
}

void Document::showFunction(FunctionId function) {
    if (function && function != m_function && !program().functions[function].blocks.empty()) {
        m_function = function;
        emit functionChanged();
    }
}

void Document::select(OperationId operation, CellId cell) {
    if (operation != m_selection || cell != m_selectedCell) {
        m_selection = operation;
        m_selectedCell = cell;
        emit selectionChanged();
    }
}

CellId Document::subject() const {
    if (m_selection) {
        const auto cells = history().cellsOf(m_selection);
        return m_selectedCell || cells.empty() ? m_selectedCell : cells.front();
    }
    CellId subject;
    for (const UpdateId id : m_cursor == 0 ? IndexRange<UpdateId>() : trace().updatesOf(m_cursor)) {
        const Update& update = trace().updates[id];
        if (update.changed()) {
            return update.cell;
        }
        const auto causes = trace().causesOf(id);
        subject = subject ? subject : update.cell || causes.empty() ? update.cell : causes.front();
    }
    return subject;
}

void Document::goTo(OperationId operation, CellId cell, std::optional<Moment> moment) {
    m_visited.push_back(here());
    select(operation, cell);
    seek(moment.value_or(m_cursor));
    emit revealRequested();
}

void Document::goToFunction(FunctionId function) {
    m_visited.push_back(here());
    select({});
    showFunction(function);
}

void Document::goBack() {
    if (m_visited.empty()) {
        return;
    }
    const Visited place = m_visited.back();
    m_visited.pop_back();
    seek(place.cursor);
    showFunction(place.function);
    select(place.operation, place.cell);
    emit revealRequested();
}

void Document::setTheme(const Theme& theme) {
    m_theme = theme;
    emit lookChanged();
}

Row Document::row(OperationId operation) const {
    Row row = rowOf(history(), operation, m_cursor);
    for (const Decorator& decorate : m_decorators) {
        decorate(row);
    }
    return row;
}

} // namespace fixscope
