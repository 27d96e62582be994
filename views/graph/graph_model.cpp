#include "views/graph/graph_model.h"

#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {

GraphModel::GraphModel(Document& document, Arranger& arranger)
    : m_document(document), m_arranger(arranger) {
    connect(&document, &Document::sessionOpened, this, [this](const Session& session) {
        if (const auto kind = session.view.find("graph"); kind != session.view.end()) {
            m_preferredKind = kind->second;
        }
        if (const auto open = session.view.find("open"); open != session.view.end()) {
            m_savedFolds.emplace();
            for (const QString& path : toQt(open->second).split('\n', Qt::SkipEmptyParts)) {
                m_savedFolds->insert(path.toStdString());
            }
        }
    });
    connect(&document, &Document::runChanged, this, &GraphModel::startRun);
    connect(&document, &Document::functionChanged, this, [this] {
        GraphOptions next = options();
        next.function = m_document.function();
        next.focus.clear();
        next.group.clear();
        setOptions(next);
    });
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
    } else if (!isSameProgram) {
        m_request.options.focus.clear();
        m_request.unabridged.clear();
        m_request.followsEdit = true;
    }
    if (m_savedFolds) {
        m_request.open = std::exchange(m_savedFolds, {});
    }
    m_request.run = m_document.run();
    m_request.revealed = {};
    m_request.options.kind = chosen;
    m_request.options.function = m_document.function();
    emit optionsChanged();
    rebuild(isContinued);
}

void GraphModel::setOptions(const GraphOptions& options) {
    if (options == m_request.options) {
        return;
    }
    const GraphOptions& old = m_request.options;
    const bool isContinued =
        std::tie(options.kind, options.function, options.group, options.focus) ==
        std::tie(old.kind, old.function, old.group, old.focus);
    m_request = {m_request.run, options, isContinued ? m_request.open : std::nullopt};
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
    m_request = {m_request.run, wanted, std::move(open)};
    emit optionsChanged();
    rebuild(isContinued);
}

bool GraphModel::reveal(OperationId operation) {
    const bool isUpToDate = isCurrent() && m_scene->options == options();
    if (const BoxId box = isUpToDate ? m_scene->boxOf(operation) : BoxId()) {
        if (m_scene->drawing.boxes[box].node == m_scene->graph->nodeOf[operation]) {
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

void GraphModel::save(std::map<std::string, std::string>& view) const {
    view["graph"] = std::ranges::find(graphKinds(), options().kind, &GraphKindInfo::kind)->name;
    if (m_request.open) {
        std::string& paths = view["open"] = "";
        for (const std::string& path : *m_request.open) {
            paths += path + '\n';
        }
    }
}

void GraphModel::rebuild(bool isContinued) {
    m_isContinued = isContinued && (m_isContinued || !m_job.isRunning());
    m_job.start(m_request.run->input->path,
                [this, request = m_request, earlier = m_scene,
                 characterWidth = Theme().characterWidth](const std::stop_token& stop) {
                    auto scene = std::make_shared<const Scene>(request, earlier.get(),
                                                               characterWidth, m_arranger, stop);
                    return [this, scene, open = scene->openPaths()] {
                        m_scene = scene;
                        // What is open inside a folded region stays so for when that opens again.
                        m_request.open = m_request.open.value_or(open);
                        m_request.open->insert(open.begin(), open.end());
                        m_request.revealed = {};
                        m_request.followsEdit = false;
                        emit sceneChanged(m_isContinued);
                    };
                });
}

} // namespace fixscope
