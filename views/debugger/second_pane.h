#pragma once

#include "views/debugger/run_pair.h"
#include "views/graph/graph_panel.h"
#include "views/shell/docks.h"

class QLabel;
class QSlider;

namespace fixscope {

/// The graph of a second run, beside the first. Its cursor, selection, folds and scrolling are tied
/// to those of the first; its slider moves its cursor alone.
class SecondPane : public QWidget {
public:
    SecondPane(GraphPanel& first, Arranger& arranger, Docks& docks);
    ~SecondPane() override;

    Document& document() { return m_document; }
    GraphPanel& graph() const { return *m_graphs.right; }
    /// The left run must be the first graph's. With a null pair, the pane hides.
    void showPair(std::shared_ptr<const RunPair> pair);
    /// Which of the runs the panels are about. A click in either graph chooses that one.
    void explain(Side side);
    Side explained() const { return m_explained; }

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

    Docks& m_docks;
    Document m_document;
    Both<GraphPanel*> m_graphs;
    Both<QLabel*> m_names;
    Both<QWidget*> m_headings;
    Side m_explained = Side::Left;
    QLabel* m_step;
    QSlider* m_slider;
    std::shared_ptr<const RunPair> m_pair;
    /// The latest scene that the second graph has reported for this pair.
    std::shared_ptr<const Scene> m_secondScene;
    /// The user's last click or key was in this pane, so the first graph follows it.
    bool m_isInUse = false;
    bool m_isCopying = false;
};

} // namespace fixscope
