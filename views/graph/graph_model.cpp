#include "views/graph/graph_model.h"

#include "views/graph/scene_painter.h"
#include "views/widgets/text.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

namespace fixscope {

namespace {

/// Folding older ones again keeps a step as cheap late in a run as early.
constexpr std::size_t regionsOpenForSteps = 24;

} // namespace

GraphModel::GraphModel(Document& document, Arranger& arranger)
    : m_document(document), m_arranger(arranger) {
    connect(&document, &Document::sessionOpened, this, [this](const Session& session) {
        if (const auto kind = session.view.find("graph"); kind != session.view.end()) {
            m_preferredKind = kind->second;
        }
        m_savedDetail.reset();
        if (const auto detail = session.view.find("graph detail");
            detail != session.view.end() || session.view.contains("graph")) {
            m_savedDetail = detail == session.view.end() ? "" : detail->second;
        }
        if (const auto open = session.view.find("open"); open != session.view.end()) {
            m_savedFolds.emplace();
            for (const QString& path : toQt(open->second).split('\n', Qt::SkipEmptyParts)) {
                m_savedFolds->insert(path.toStdString());
            }
        }
    });
    connect(&document, &Document::runChanged, this, &GraphModel::startRun);
    connect(&document, &Document::summaryChanged, this, &GraphModel::takeSummary);
    connect(&document, &Document::functionChanged, this, &GraphModel::showFunction);
}

void GraphModel::showFunction() {
    GraphOptions next = options();
    next.function = m_document.function();
    next.showsSource = m_wantsSource && hasSourceLines(*m_document.run(), next.function);
    next.focus.clear();
    next.group.clear();
    setOptions(next);
}

void GraphModel::takeSummary() {
    if (!knowsRun() || m_request.summary == m_document.summary()) {
        return;
    }
    m_request.summary = m_document.summary();
    emit optionsChanged();
    // A scene that is under way is finished first, so that the next can take over its graph.
    if (!m_job.isRunning()) {
        rebuildForSummary();
    }
}

void GraphModel::rebuildForSummary() {
    if (m_hasInitialFolds && m_document.showsResult()) {
        m_request.open.reset();
    }
    rebuild(true);
}

void GraphModel::setKind(GraphKind kind) {
    setOptions({kind, options().function, options().showsSource, options().hidesPlumbing});
}

void GraphModel::setShowsSource(bool showsSource) {
    m_wantsSource = showsSource;
    showFunction();
}

std::optional<std::size_t> GraphModel::measure() const {
    if (!summary() || !m_measureTitle) {
        return summary() ? firstColourMeasure(*summary()) : std::nullopt;
    }
    const auto found = std::ranges::find(summary()->measures, *m_measureTitle, &Measure::title);
    return found == summary()->measures.end()
               ? std::nullopt
               : std::optional(static_cast<std::size_t>(found - summary()->measures.begin()));
}

void GraphModel::setMeasure(std::optional<std::size_t> measure) {
    m_measureTitle = measure ? summary()->measures[*measure].title : "";
    emit optionsChanged();
}

void GraphModel::startRun(Document::Place place) {
    const auto kinds = graphKindsFor(m_document.history());
    auto kind = std::ranges::find(kinds, std::exchange(m_preferredKind, {}), &GraphKindInfo::name);
    const bool isKept = place == Document::Place::Kept && m_request.run;
    const bool isSameProgram = isKept && m_request.run->program == m_document.run()->program;
    if (kind == kinds.end() && isKept &&
        graphKindsFor(m_request.run->history).size() == kinds.size()) {
        kind = std::ranges::find(kinds, options().kind, &GraphKindInfo::kind);
    }
    const GraphKind chosen = (kind == kinds.end() ? kinds.front() : *kind).kind;
    const bool isContinued = isKept && chosen == options().kind;
    if (!isContinued) {
        m_request = {};
        m_wantsSource = m_document.showsResult() && speaksOfLines(*m_document.run());
        m_request.options.hidesPlumbing = m_document.showsResult();
        m_measureTitle.reset();
        m_hasInitialFolds = true;
    } else if (!isSameProgram) {
        m_request.options.focus.clear();
        m_request.unabridged.clear();
        m_request.followsEdit = true;
    }
    if (m_savedFolds) {
        m_request.open = std::exchange(m_savedFolds, {});
        m_hasInitialFolds = false;
    }
    if (const auto detail = std::exchange(m_savedDetail, {})) {
        m_wantsSource = detail->find("source") != std::string::npos;
        m_request.options.hidesPlumbing = detail->find("wires") != std::string::npos;
    }
    m_hasInitialFolds &= !isContinued;
    m_openedForSteps.clear();
    m_request.summary = m_document.summary();
    m_request.run = m_document.run();
    m_request.revealed = {};
    m_request.options.kind = chosen;
    m_request.options.function = m_document.function();
    m_request.options.showsSource =
        m_wantsSource && hasSourceLines(*m_request.run, m_document.function());
    emit optionsChanged();
    rebuild(isContinued);
}

void GraphModel::setOptions(const GraphOptions& options) {
    if (options == m_request.options) {
        return;
    }
    const GraphOptions& old = m_request.options;
    const bool isContinued =
        std::tie(options.kind, options.function, options.showsSource, options.group,
                 options.focus) ==
        std::tie(old.kind, old.function, old.showsSource, old.group, old.focus);
    m_request = {m_request.run, options, isContinued ? m_request.open : std::nullopt, summary()};
    m_hasInitialFolds |= !isContinued;
    m_openedForSteps.clear();
    m_request.revealed = isContinued ? OperationId() : m_document.selection();
    emit optionsChanged();
    rebuild(isContinued);
}

void GraphModel::toggleFold(BoxId region) {
    std::set<std::string> open = m_request.open.value_or(m_scene->openPaths());
    const std::string path = m_scene->pathOf(m_scene->drawing.boxes[region].node);
    if (open.erase(path) == 0) {
        open.insert(path);
    }
    m_request.open = std::move(open);
    m_request.opensAll = false;
    m_hasInitialFolds = false;
    std::erase(m_openedForSteps, path);
    rebuild(true);
}

void GraphModel::toggleLength(BoxId box) {
    const OperationId operation = m_scene->node(box).operation;
    if (m_request.unabridged.erase(operation) == 0) {
        m_request.unabridged.insert(operation);
    }
    rebuild(true);
}

void GraphModel::setAllOpen(bool isOpen) {
    m_request.opensAll = isOpen;
    m_request.open.emplace();
    m_hasInitialFolds = false;
    rebuild(false);
}

void GraphModel::resemble(const Scene& other) {
    if (!m_request.run) {
        return;
    }
    GraphOptions wanted = other.options;
    wanted.function = options().function;
    if (other.run->program != m_request.run->program) {
        wanted.focus = options().focus;
    }
    if (std::ranges::count(graphKindsFor(m_document.history()), wanted.kind,
                           &GraphKindInfo::kind) == 0) {
        wanted.kind = options().kind;
    }
    std::set<std::string> open = other.openPaths();
    const bool isContinued = wanted == options();
    if (isContinued && (m_request.open == open ||
                        (isCurrent() && !m_job.isRunning() && m_scene->openPaths() == open))) {
        return;
    }
    m_request = {m_request.run, wanted, std::move(open), summary()};
    m_wantsSource = wanted.showsSource;
    m_hasInitialFolds = false;
    emit optionsChanged();
    rebuild(isContinued);
}

bool GraphModel::reveal(OperationId operation) {
    // The scene that is being made for a summary that came late opens on its focus anyway.
    if (m_job.isRunning() && m_hasInitialFolds && summary() && operation == summary()->focus) {
        return false;
    }
    const bool isUpToDate = isCurrent() && m_scene->options == options();
    if (isUpToDate && m_scene->boxOf(operation)) {
        if (m_scene->shows(operation)) {
            return true;
        }
        m_request.revealed = operation;
        rebuild(true);
        return false;
    }
    const Program& program = m_document.program();
    const FunctionId function = program.functionOf(operation);
    if (function && program.outermost(function) != program.outermost(m_document.function())) {
        m_document.showFunction(program.outermost(function));
    } else if (function && isUpToDate) {
        GraphOptions unfiltered = options();
        unfiltered.focus.clear();
        unfiltered.group.clear();
        setOptions(unfiltered);
    }
    return false;
}

bool GraphModel::follow(OperationId operation) {
    if (m_scene->shows(operation)) {
        return true;
    }
    const Program& program = m_document.program();
    if (m_scene->boxOf(operation)) {
        for (; m_openedForSteps.size() > regionsOpenForSteps; m_openedForSteps.pop_front()) {
            m_request.open->erase(m_openedForSteps.front());
        }
        m_request.revealed = operation;
        rebuild(true, true);
    } else if (const FunctionId function = program.functionOf(operation);
               function && options().focus.empty() && options().group.empty()) {
        m_document.showFunction(program.outermost(function));
        if (m_job.isRunning()) {
            m_request.revealed = operation;
            rebuild(false);
        }
    }
    return false;
}

std::function<std::shared_ptr<const Scene>(const std::stop_token&)> GraphModel::wholeScene() const {
    SceneRequest request = m_request;
    request.isWhole = true;
    return [request, earlier = m_scene, &arranger = m_arranger,
            characterWidth = Theme().characterWidth](const std::stop_token& stop) {
        return std::make_shared<const Scene>(request, earlier.get(), characterWidth, arranger,
                                             stop);
    };
}

void GraphModel::save(std::map<std::string, std::string>& view) const {
    view["graph"] = std::ranges::find(graphKinds(), options().kind, &GraphKindInfo::kind)->name;
    view["graph detail"] =
        std::string(m_wantsSource ? "source " : "") + (options().hidesPlumbing ? "wires" : "");
    if (m_request.open) {
        std::string& paths = view["open"] = "";
        for (const std::string& path : *m_request.open) {
            paths += path + '\n';
        }
    }
}

void GraphModel::rebuild(bool isContinued, bool isForStep) {
    m_isContinued = isContinued && (m_isContinued || !m_job.isRunning());
    m_job.start(m_request.run->input->path,
                [this, isForStep, request = m_request, earlier = m_scene,
                 characterWidth = Theme().characterWidth](const std::stop_token& stop) {
                    auto scene = std::make_shared<const Scene>(request, earlier.get(),
                                                               characterWidth, m_arranger, stop);
                    return [this, isForStep, scene, open = scene->openPaths()] {
                        m_scene = scene;
                        // What is open inside a folded region stays so for when that opens again.
                        m_request.open = m_request.open.value_or(open);
                        for (const std::string& path : open) {
                            if (m_request.open->insert(path).second && isForStep) {
                                m_openedForSteps.push_back(path);
                            }
                        }
                        m_request.revealed = {};
                        m_request.followsEdit = false;
                        emit sceneChanged(m_isContinued);
                        if (summary() && scene->summary != summary() && !m_job.isRunning()) {
                            rebuildForSummary();
                        }
                    };
                });
}

} // namespace fixscope
