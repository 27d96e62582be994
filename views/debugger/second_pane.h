#pragma once

#include "core/debug/comparison.h"
#include "views/graph/graph_panel.h"

#include <set>

class QLabel;
class QSlider;

namespace fixscope {

/// Two runs and how they compare. It is immutable, and made off the UI thread.
struct RunPair {
    RunPair(std::shared_ptr<const Run> left, std::shared_ptr<const Run> right);

    Both<std::shared_ptr<const Run>> runs;
    Both<std::string> names;
    Comparison comparison;
    Both<std::set<OperationId>> differing;
};

/// The operations of one of the runs that have a fact on which the two differ.
std::set<OperationId> differingOperations(const Comparison& comparison, const Run& run, Side side);

/// The graph of a second run, beside the first. Its cursor, selection, folds and scrolling are tied
/// to those of the first; its slider moves its cursor alone.
class SecondPane : public QWidget {
public:
    SecondPane(GraphPanel& first, Arranger& arranger);
    ~SecondPane() override;

    Document& document() { return m_document; }
    GraphPanel& graph() const { return *m_graphs.right; }
    /// The left run must be the first graph's. With none, the pane hides.
    void showPair(std::shared_ptr<const RunPair> pair);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Document& documentOf(Side side) const { return m_graphs[side]->model().document(); }
    /// Has `copy` run when one side changes, unless that change is itself a copy.
    template <typename Sender, typename Signal>
    void link(Sender& sender, Signal signal, Side side, void (SecondPane::*copy)(Side));
    void copyCursor(Side from);
    void copySelection(Side from);
    void copyFunction(Side from);
    void copyFolds(Side from);
    void copyCamera(Side from);
    FunctionId counterpart(Side from, FunctionId function) const;

    void refreshHeadings();

    Document m_document;
    Both<GraphPanel*> m_graphs;
    Both<QLabel*> m_names;
    QWidget* m_firstHeading = nullptr;
    QLabel* m_step;
    QSlider* m_slider;
    std::shared_ptr<const RunPair> m_pair;
    /// The last that was heard of, for this pair.
    std::shared_ptr<const Scene> m_secondScene;
    /// The user's last click or key was in this pane, so the first graph follows it.
    bool m_isInUse = false;
    bool m_isCopying = false;
};

} // namespace fixscope
