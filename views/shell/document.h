#pragma once

#include "core/debug/source_lines.h"
#include "core/debug/tally.h"
#include "core/debug/waiting.h"
#include "core/run/run.h"
#include "views/shell/job.h"
#include "views/widgets/row.h"
#include "views/widgets/theme.h"

class QMenu;

namespace fixscope {

class ResultRows;
struct Findings;
struct RunFinding;
struct Summary;

/// The function that a run is first shown at.
FunctionId startingFunction(const Run& run);

/// What the panels share: one run, one cursor, one selection. Panels talk to it, never to each
/// other. Until hasRun(), only the functions that open something may be called.
class Document : public QObject {
    Q_OBJECT

public:
    /// Whether what is opened follows on from what was open, so that the user's place is kept.
    enum class Place : std::uint8_t { Fresh, Kept };
    /// Result shows what the fixpoint says of the file, and Steps how the solver got there.
    enum class Face : std::uint8_t { Result, Steps };
    using Opener = std::function<Session(const std::stop_token&)>;
    /// Adds a feature's marks to the row of an operation.
    using Decorator = std::function<void(Row&)>;
    using StopFinder = std::function<std::optional<Moment>(Moment from, bool isForward)>;
    /// Background work on a session that is about to open. What it gives runs just before that.
    using Preparation = std::function<Job::Delivery(const Session&)>;

    // Opening happens in the background. If it fails, what was open stays as it was.

    void load(const std::string& file, Place place, Opener opener);
    void open(const std::string& path, const ReadOptions& read = {},
              const RunOptions& options = {});
    /// Reads the file again, or text that stands in for it, with the present options.
    void reload(std::optional<Input> input = {});
    void setOptions(const RunOptions& options);
    Job& job() { return m_job; }
    /// `prepare` is called as each loading starts.
    void addPreparer(std::function<Preparation(Place)> prepare) {
        m_preparers.push_back(std::move(prepare));
    }
    /// What adds the present function and selection to a session's view, where load() finds them
    /// again. Naming them takes a pass over the function, so call it in the background.
    std::function<void(Session&)> placeWriter() const;

    bool hasRun() const { return m_run != nullptr; }
    const std::shared_ptr<const Run>& run() const { return m_run; }
    const Program& program() const { return *m_run->program; }
    const Trace& trace() const { return m_run->trace; }
    const History& history() const { return m_run->history; }
    const Waiting& waiting() const { return m_indices->waiting; }
    const Tally& tally() const { return m_indices->tally; }

    /// Null until it is ready. That of a small module comes with its run.
    const std::shared_ptr<const Summary>& summary() const { return m_outcome.summary; }
    /// The run, or one that stands in for it, for the functions of core/run/results.h.
    const Run& explainedRun() const { return m_outcome.explained ? *m_outcome.explained : *m_run; }
    Job& summaryJob() { return m_summaryJob; }
    /// Those of every check, whichever analysis is shown. Null until they have been looked for.
    const std::shared_ptr<const Findings>& findings() const { return m_findings; }
    void setFindings(std::shared_ptr<const Findings> findings);
    /// The most important finding about the selection. Null if there is none.
    const RunFinding* selectedFinding() const;
    /// The line of source that an operation came from. Empty if that is not known.
    std::string_view sourceLine(OperationId operation) const {
        return m_sourceLines->of(operation);
    }

    Moment cursor() const { return m_cursor; }
    /// The step that the panels tell of. It is 0 at the start, and while the result is shown.
    Moment step() const { return m_showsResult ? 0 : m_cursor; }
    /// In Result the cursor is at the fixpoint, for the sake of the facts and not of the last step.
    Face face() const { return m_showsResult ? Face::Result : Face::Steps; }
    bool showsResult() const { return m_showsResult; }
    /// Goes back to the step that Steps was left at, or to the start.
    void showSteps() { seek(m_lastStep); }
    /// Which grouping of the summary's chart is shown.
    std::size_t chartGrouping() const { return m_chartGrouping; }
    void setChartGrouping(std::size_t grouping);
    /// Where the cursor of that chart stands. None means at the peak.
    std::optional<std::uint32_t> chartPosition() const { return m_chartPosition; }
    void setChartPosition(std::optional<std::uint32_t> position);
    /// Goes to the end of the run, which is a result only if it is a fixpoint.
    void showResult() { moveCursor(trace().end(), trace().converged); }
    /// A step past either end means that end.
    void seek(std::int64_t moment);
    /// Where Continue or Reverse would stop: at that end of the run, unless a feature says sooner.
    Moment nextStop(bool isForward) const;
    void setStopFinder(StopFinder finder) { m_stopFinder = std::move(finder); }
    /// What the step at the cursor worked on. None if there is no step().
    OperationId currentOperation() const;

    /// The function whose graph is shown.
    FunctionId function() const { return m_function; }
    void showFunction(FunctionId function);

    OperationId selection() const { return m_selection; }
    /// With no cell, the operation's first is selected. With no operation, nothing is.
    void select(OperationId operation, CellId cell = {});
    /// The cell that the panels explain: the selected one, or else the one that the step is about.
    CellId subject() const;

    /// Selects, and remembers the place that was left, so that goBack() can return to it.
    void goTo(OperationId operation, CellId cell = {}, std::optional<Moment> moment = {});
    void goToFunction(FunctionId function);
    void goBack();

    const Theme& theme() const { return m_theme; }
    void setTheme(const Theme& theme);

    /// How Result shows facts. Null in Steps, and until the summary is ready.
    const ResultRows* resultRows() const { return m_showsResult ? m_outcome.rows.get() : nullptr; }
    /// An operation's row at the cursor, with every feature's marks.
    Row row(OperationId operation) const;
    void addDecorator(Decorator decorator) { m_decorators.push_back(std::move(decorator)); }

signals:
    /// Before anything is read.
    void loadingStarted(const std::string& file, fixscope::Document::Place place);
    /// A new run is in place, with its cursor, function and selection. No other signal says so.
    void runChanged(fixscope::Document::Place place);
    /// Just before runChanged(), with all else that the file held.
    void sessionOpened(const fixscope::Session& session, fixscope::Document::Place place);
    void cursorChanged();
    /// Comes before the cursorChanged() or runChanged() that brings the other face.
    void faceChanged();
    /// The summary has come, after its run.
    void summaryChanged();
    void findingsChanged();
    /// The position or the grouping has.
    void chartChanged();
    void functionChanged();
    void selectionChanged();
    /// The user went to the selection, so views should bring it into sight.
    void revealRequested();
    /// The user asked to see the selection in its source text.
    void sourceRequested();
    /// The theme, or what a decorator adds, has changed.
    void lookChanged();
    /// A context menu on the selection is about to show. Features add their actions to it.
    void menuOpening(QMenu& menu);
    void gutterClicked(fixscope::OperationId operation);

private:
    struct Outcome {
        Outcome() = default;
        Outcome(const std::shared_ptr<const Run>& run, const std::stop_token& stop);

        std::shared_ptr<const Run> explained;
        std::shared_ptr<const Summary> summary;
        std::shared_ptr<const ResultRows> rows;
    };
    struct Indices {
        explicit Indices(const Run& run);
        Waiting waiting;
        Tally tally;
    };
    struct Visited {
        FunctionId function;
        OperationId operation;
        CellId cell;
        Moment cursor = 0;
        bool showsResult = false;
    };

    /// Where a session opens. `left` is the place in `earlier`, the run that it follows on from, if
    /// any.
    static Visited startIn(const Session& session, const Run* earlier, const Visited& left);
    void moveCursor(Moment moment, bool showsResult);
    void adopt(const Session& session, std::shared_ptr<const Indices> indices, Outcome outcome,
               Place place, const Visited& start);
    /// Selects what the summary is about, unless the user has chosen something.
    void selectFocus();
    Visited here() const {
        return {m_function, m_selection, m_selectedCell, m_cursor, m_showsResult};
    }

    std::shared_ptr<const Run> m_run;
    std::shared_ptr<const Indices> m_indices;
    Outcome m_outcome;
    std::shared_ptr<const Findings> m_findings;
    /// The position in m_findings of the first about each operation.
    std::map<OperationId, std::size_t> m_firstFindings;
    mutable std::optional<SourceLines> m_sourceLines;
    Moment m_cursor = 0;
    Moment m_lastStep = 0;
    bool m_showsResult = false;
    /// The selection is the summary's focus, which the user did not choose.
    bool m_isFocusSelected = false;
    std::optional<std::uint32_t> m_chartPosition;
    std::size_t m_chartGrouping = 0;
    FunctionId m_function;
    OperationId m_selection;
    CellId m_selectedCell;
    std::vector<Visited> m_visited;
    Theme m_theme;
    std::vector<Decorator> m_decorators;
    std::vector<std::function<Preparation(Place)>> m_preparers;
    StopFinder m_stopFinder;
    Job m_job;
    Job m_summaryJob;
};

} // namespace fixscope
