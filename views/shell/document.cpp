#include "views/shell/document.h"

#include "core/debug/carrier.h"
#include "core/ir/lookup.h"
#include "core/open/open.h"
#include "core/run/results.h"
#include "core/run/sources.h"
#include "views/widgets/result_row.h"
#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {
namespace {

/// A session's view has this entry if the result was shown.
constexpr const char* resultEntry = "result";
/// Summing up a module of more operations would hold up its first picture.
constexpr std::uint32_t smallModule = 20'000;

OperationId savedOperation(const Session& session, const std::string& entry) {
    const auto scope = session.view.find(entry + " scope");
    const auto name = session.view.find(entry);
    if (scope == session.view.end() || name == session.view.end()) {
        return {};
    }
    return Keys(*session.runs.front()->program, Keys::Naming::Ids)
        .find(scope->second, name->second);
}

/// None unless the operation is in a function that has a body.
FunctionId bodyAround(const Program& program, OperationId operation) {
    const FunctionId function = operation ? program.functionOf(operation) : FunctionId();
    return function && !program.functions[function].blocks.empty() ? function : FunctionId();
}

} // namespace

FunctionId startingFunction(const Run& run) {
    const std::string& name = run.options.function;
    return name.empty() ? run.program->firstShownFunction() : findFunction(*run.program, name);
}

Document::Indices::Indices(const Run& run)
    : waiting(run.trace), tally(run.history, std::array{run.program->operations.ids()}) {}

Document::Outcome::Outcome(const std::shared_ptr<const Run>& run, const std::stop_token& stop)
    : explained(withOwnLattices(run, stop)),
      summary(makeBulky<const Summary>(summarise(*explained))),
      rows(std::make_shared<const ResultRows>(run->history, *summary)) {}

Document::Visited Document::startIn(const Session& session, const Run* earlier,
                                    const Visited& left) {
    const Run& run = *session.runs.front();
    const Program& program = *run.program;
    Visited start{{}, {}, {}, run.trace.end()};
    if (earlier != nullptr) {
        Carrier carrier(*earlier->program, program);
        start.function =
            bodyAround(program, carrier.carry(earlier->program->functions[left.function].header));
        start.operation = carrier.carry(left.operation);
        start.cursor = left.cursor == earlier->trace.end() ? start.cursor : left.cursor;
    }
    if (const OperationId header = savedOperation(session, "function")) {
        start.function = bodyAround(program, header);
        start.operation = savedOperation(session, "selection");
    }
    start.function = start.function ? start.function : startingFunction(run);
    start.cursor = std::min(session.cursor.value_or(start.cursor), run.trace.end());
    start.showsResult = start.cursor == run.trace.end() && run.trace.converged &&
                        !run.trace.imported &&
                        (earlier == nullptr ? !session.cursor || session.view.contains(resultEntry)
                                            : !session.cursor && left.showsResult);
    return start;
}

void Document::load(const std::string& file, Place place, Opener opener) {
    const auto earlier = place == Place::Kept ? m_run : nullptr;
    place = earlier ? Place::Kept : Place::Fresh;
    emit loadingStarted(file, place);
    std::vector<Preparation> preparations;
    std::ranges::transform(m_preparers, std::back_inserter(preparations),
                           [place](const auto& prepare) { return prepare(place); });
    m_job.start(file,
                [this, earlier, place, preparations, left = here(),
                 opener = std::move(opener)](const std::stop_token& stop) -> Job::Delivery {
                    const Session session = opener(stop);
                    if (stop.stop_requested()) {
                        return {};
                    }
                    std::vector<Job::Delivery> prepared;
                    std::ranges::transform(preparations, std::back_inserter(prepared),
                                           [&](const Preparation& work) { return work(session); });
                    const std::shared_ptr<const Run>& run = session.runs.front();
                    const bool isSmall = run->program->operations.size() <= smallModule;
                    return [this, session, place, prepared,
                            outcome = isSmall ? Outcome(run, stop) : Outcome(),
                            start = startIn(session, earlier.get(), left),
                            indices = std::make_shared<const Indices>(*session.runs.front())] {
                        for (const Job::Delivery& deliver : prepared) {
                            deliver();
                        }
                        adopt(session, indices, outcome, place, start);
                    };
                });
}

void Document::adopt(const Session& session, std::shared_ptr<const Indices> indices,
                     Outcome outcome, Place place, const Visited& start) {
    // Views may still look at the old run until they have heard of the new one.
    const auto old = std::exchange(m_run, session.runs.front());
    m_indices = std::move(indices);
    const Outcome oldOutcome = std::exchange(m_outcome, std::move(outcome));
    // The findings are the same in the run of one of them.
    if (place == Place::Fresh || !m_findings ||
        std::ranges::count(m_findings->found, m_run, &RunFinding::run) == 0) {
        m_findings = nullptr;
        m_firstFindings.clear();
    }
    m_sourceLines.emplace(sourceLinesOf(*m_run));
    m_cursor = start.cursor;
    m_lastStep = start.showsResult ? 0 : start.cursor;
    const bool changesFace = std::exchange(m_showsResult, start.showsResult) != start.showsResult;
    m_function = start.function;
    m_selection = std::exchange(m_isFocusSelected, false) && place == Place::Kept ? OperationId()
                                                                                  : start.operation;
    m_selectedCell = {};
    m_chartPosition.reset();
    m_chartGrouping = 0;
    m_visited.clear();
    selectFocus();
    emit sessionOpened(session, place);
    if (changesFace) {
        emit faceChanged();
    }
    emit runChanged(place);
    m_summaryJob.cancel();
    if (!summary()) {
        m_summaryJob.start(m_run->input->path, [this, run = m_run](const std::stop_token& stop) {
            return [this, outcome = Outcome(run, stop)] {
                m_outcome = outcome;
                const FunctionId function = m_function;
                const bool wasEmpty = !m_selection;
                selectFocus();
                emit summaryChanged();
                if (function != m_function) {
                    emit functionChanged();
                }
                if (wasEmpty && m_selection) {
                    emit selectionChanged();
                    emit revealRequested();
                }
            };
        });
    }
}

void Document::selectFocus() {
    if (!m_showsResult || m_selection || !summary() || !summary()->focus) {
        return;
    }
    m_isFocusSelected = true;
    m_selection = summary()->focus;
    m_selectedCell = summary()->focusCell;
    // A graph of data flow draws the computations that it calls within itself.
    if (const FunctionId function = bodyAround(program(), m_selection);
        function && program().hasControlFlow()) {
        m_function = function;
    }
}

void Document::setFindings(std::shared_ptr<const Findings> findings) {
    m_findings = std::move(findings);
    m_firstFindings.clear();
    for (std::size_t position = 0; const RunFinding& each : m_findings->found) {
        m_firstFindings.try_emplace(each.finding.operation, position++);
    }
    emit findingsChanged();
    emit lookChanged();
}

const RunFinding* Document::selectedFinding() const {
    const auto found = m_firstFindings.find(m_selection);
    return found == m_firstFindings.end() ? nullptr : &m_findings->found[found->second];
}

void Document::setChartPosition(std::optional<std::uint32_t> position) {
    if (std::exchange(m_chartPosition, position) != position) {
        emit chartChanged();
    }
}

void Document::setChartGrouping(std::size_t grouping) {
    m_chartGrouping = grouping;
    emit chartChanged();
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

std::function<void(Session&)> Document::placeWriter() const {
    return [program = m_run->program, place = here()](Session& session) {
        Keys keys(*program, Keys::Naming::Ids);
        for (const auto& [entry, operation] :
             {std::pair("function", program->functions[place.function].header),
              std::pair("selection", place.operation)}) {
            if (operation) {
                session.view[entry] = keys.nameOf(operation);
                session.view[entry + std::string(" scope")] = keys.scopeOf(operation);
            }
        }
        if (place.showsResult) {
            session.view[resultEntry] = "shown";
        }
    };
}

void Document::seek(std::int64_t moment) {
    moveCursor(static_cast<Moment>(std::clamp<std::int64_t>(moment, 0, trace().end())), false);
}

void Document::moveCursor(Moment moment, bool showsResult) {
    if (moment != m_cursor || showsResult != m_showsResult) {
        m_cursor = moment;
        m_lastStep = showsResult ? m_lastStep : moment;
        if (std::exchange(m_showsResult, showsResult) != showsResult) {
            // Steps explains each step, unless the user has selected something to follow.
            if (m_isFocusSelected) {
                select({});
            }
            emit faceChanged();
        }
        emit cursorChanged();
    }
}

Moment Document::nextStop(bool isForward) const {
    const auto stop = m_stopFinder ? m_stopFinder(m_cursor, isForward) : std::nullopt;
    return stop.value_or(isForward ? trace().end() : 0);
}

OperationId Document::currentOperation() const {
    return step() == 0 ? OperationId() : trace().anchorOf(m_cursor).operation;
}

void Document::showFunction(FunctionId function) {
    if (function && function != m_function && !program().functions[function].blocks.empty()) {
        m_function = function;
        emit functionChanged();
    }
}

void Document::select(OperationId operation, CellId cell) {
    m_isFocusSelected = false;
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
    for (const UpdateId id : step() == 0 ? IndexRange<UpdateId>() : trace().updatesOf(m_cursor)) {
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
    if (moment) {
        seek(*moment);
    }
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
    moveCursor(place.cursor, place.showsResult);
    showFunction(place.function);
    select(place.operation, place.cell);
    emit revealRequested();
}

void Document::setTheme(const Theme& theme) {
    m_theme = theme;
    emit lookChanged();
}

Row Document::row(OperationId operation) const {
    Row row = m_showsResult && m_outcome.rows ? m_outcome.rows->row(operation)
                                              : rowOf(history(), operation, m_cursor);
    if (const auto found = m_firstFindings.find(operation); found != m_firstFindings.end()) {
        row.warning = typeset(m_findings->found[found->second].finding.message);
    }
    for (const Decorator& decorate : m_decorators) {
        decorate(row);
    }
    return row;
}

} // namespace fixscope
