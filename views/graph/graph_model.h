#pragma once

#include "views/graph/scene.h"
#include "views/shell/document.h"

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
    Job& job() { return m_job; }

    const GraphOptions& options() const { return m_request.options; }
    void setOptions(const GraphOptions& options);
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

    void save(std::map<std::string, std::string>& view) const;

signals:
    /// `isContinued` is false if the new scene has nothing to do with the last.
    void sceneChanged(bool isContinued);
    void optionsChanged();

private:
    void startRun(Document::Place place);
    void rebuild(bool isContinued);

    Document& m_document;
    Arranger& m_arranger;
    SceneRequest m_request;
    std::shared_ptr<const Scene> m_scene;
    std::string m_preferredKind;
    std::optional<std::set<std::string>> m_savedFolds;
    bool m_isContinued = false;
    Job m_job;
};

} // namespace fixscope
