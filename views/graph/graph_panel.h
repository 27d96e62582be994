#pragma once

#include "views/graph/graph_view.h"

class QHBoxLayout;

namespace fixscope {

/// A graph with its breadcrumbs, drop-downs, filters and minimap.
class GraphPanel : public QWidget {
public:
    GraphPanel(Document& document, Arranger& arranger);
    ~GraphPanel() override;

    GraphModel& model() { return m_model; }
    GraphView& view() { return *m_view; }
    /// Adds the ways to narrow the graph down, as they stand for the present selection.
    void addFilterActions(QMenu& menu);
    /// Shows a switch for following the step beside the graph, whenever there is a step to follow.
    void setFollowAction(QAction& action);

private:
    struct Choice {
        QString text;
        bool isChosen = false;
        std::function<void()> choose;
    };

    /// Adds nothing if there is only one choice.
    void addDropDown(const QString& name, bool showsName, const std::vector<Choice>& choices);
    void addFilterButton();
    void refreshControls();

    Document& m_document;
    GraphModel m_model;
    GraphView* m_view;
    QHBoxLayout* m_controls;
    QAction* m_follow = nullptr;

    /// The selection before this one: the other end of "paths between".
    OperationId m_earlierSelection;
    OperationId m_selection;
};

} // namespace fixscope
