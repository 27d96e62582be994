#pragma once

#include "views/graph/scene.h"
#include "views/shell/document.h"

#include <deque>

namespace fixscope {

/// Which graph of a document is shown and how it is folded. It makes scenes in the background.
class GraphModel : public QObject {
    Q_OBJECT

public:
    GraphModel(Document& document, Arranger& arranger);

    Document& document() const { return m_document; }
    /// Null until the first is ready. It may be of an earlier run until the next one is.
    const std::shared_ptr<const Scene>& scene() const { return m_scene; }
    /// Whether the scene is of the document's run, so that ids mean the same in both.
    bool isCurrent() const { return m_scene && m_scene->run == m_document.run(); }
    /// Whether the options are for the document's run yet.
    bool knowsRun() const { return m_request.run == m_document.run(); }
    Job& job() { return m_job; }

    const GraphOptions& options() const { return m_request.options; }
    void setOptions(const GraphOptions& options);
    /// Shows another kind of graph of the same function, without its filters.
    void setKind(GraphKind kind);
    void setShowsSource(bool showsSource);
    /// This is null until the run has been summed up.
    const std::shared_ptr<const Summary>& summary() const { return m_request.summary; }
    /// The position in the summary of the measure that colours the graph, if any does.
    std::optional<std::size_t> measure() const;
    void setMeasure(std::optional<std::size_t> measure);
    /// The kind of graph for the next run that is opened, by name.
    void prefer(std::string kind) { m_preferredKind = std::move(kind); }

    void toggleFold(BoxId region);
    void toggleLength(BoxId box);
    void setAllOpen(bool isOpen);
    /// Takes on the kind, the hiding and the folds of another run's scene, if it has not got them.
    void resemble(const Scene& other);
    /// Opens the regions around an operation, in another function or unfiltered if need be.
    /// Returns whether it is in the scene already.
    bool reveal(OperationId operation);

    /// The same for the operation of a step, except that filters stay, and that regions which were
    /// opened for steps long ago are folded again.
    bool follow(OperationId operation);
    /// What makes the present scene again for an export, with nothing left out or cut short.
    std::function<std::shared_ptr<const Scene>(const std::stop_token&)> wholeScene() const;

    void save(std::map<std::string, std::string>& view) const;

signals:
    /// `isContinued` is false if the new scene has nothing to do with the last.
    void sceneChanged(bool isContinued);
    void optionsChanged();

private:
    void startRun(Document::Place place);
    void takeSummary();
    void rebuildForSummary();
    void showFunction();
    void rebuild(bool isContinued, bool isForStep = false);

    Document& m_document;
    Arranger& m_arranger;
    SceneRequest m_request;
    std::shared_ptr<const Scene> m_scene;
    std::string m_preferredKind;
    std::optional<std::set<std::string>> m_savedFolds;
    std::optional<std::string> m_savedDetail;
    /// What the user chose, which then holds for every function that has source.
    bool m_wantsSource = false;
    /// The title of the chosen measure, which is empty for none. Until the user chooses, it is the
    /// first.
    std::optional<std::string> m_measureTitle;
    /// Whether the folds are still those that the scene chose.
    bool m_hasInitialFolds = true;
    /// The paths of the regions that stepping has opened, the oldest first.
    std::deque<std::string> m_openedForSteps;
    bool m_isContinued = false;
    Job m_job;
};

} // namespace fixscope
