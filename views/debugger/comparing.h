#pragma once

#include "views/debugger/differences_panel.h"
#include "views/debugger/second_pane.h"
#include "views/shell/workbench.h"

namespace fixscope {

class ChangesPanel;

/// The Compare menu, and the second run that it sets beside the document's. The second stays while
/// the first is solved again or edited.
class Comparing : public QObject {
    Q_OBJECT

public:
    Comparing(Workbench& bench, Arranger& arranger);

    /// Null unless there is a comparison.
    const std::shared_ptr<const Run>& second() const { return m_second; }
    void compareWithoutPins();

signals:
    void secondChanged();

private:
    using Maker = std::function<std::shared_ptr<const Run>(const std::stop_token&)>;

    void fillMenus();
    void addChoice(QMenu& menu, std::string_view title, const RunOptions& options);
    void compareWithOptions(RunOptions options);
    void chooseFile();
    void compareWith(const std::string& file, Maker make, bool goesToParting);
    void takeSession(const Session& session, Document::Place place);
    void showPair(const std::shared_ptr<const RunPair>& pair);
    void goToParting();
    void goTo(Both<CellId> cells, std::optional<Moment> step);
    void swap();
    void stop();

    Workbench& m_bench;
    Document& m_document;
    Arranger& m_arranger;
    GraphPanel& m_firstGraph;
    DifferencesPanel* m_panel;
    ChangesPanel* m_changes;
    SecondPane* m_pane = nullptr;
    QMenu* m_rules = nullptr;
    QMenu* m_orders = nullptr;
    QMenu* m_analyses = nullptr;
    QAction* m_withoutPins = nullptr;
    QAction* m_withEarlier = nullptr;
    QList<QAction*> m_whileComparing;
    std::shared_ptr<const Run> m_first;
    std::shared_ptr<const Run> m_second;
    /// The last run on the module as it was before it was edited or reloaded.
    std::shared_ptr<const Run> m_earlier;
    /// Null until the comparison with the document's present run is ready.
    std::shared_ptr<const RunPair> m_pair;
    bool m_awaitsParting = false;
    Job m_job;
};

} // namespace fixscope
