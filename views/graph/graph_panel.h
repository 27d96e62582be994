#pragma once

#include "views/graph/graph_view.h"

class QHBoxLayout;

namespace fixscope {

/// A graph with its breadcrumbs, tabs, filters and minimap.
class GraphPanel : public QWidget {
public:
    GraphPanel(Document& document, Arranger& arranger);
    ~GraphPanel() override;

    GraphModel& model() { return m_model; }
    GraphView& view() { return *m_view; }
    /// Adds the ways to narrow the graph down, as they stand for the present selection.
    void addFilterActions(QMenu& menu);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<GraphKindInfo> kindsWithTabs() const;
    bool hasRoomForTabs() const;
    void refreshTabs();
    void refreshBreadcrumbs();

    Document& m_document;
    GraphModel m_model;
    GraphView* m_view;
    QHBoxLayout* m_breadcrumbs;
    QHBoxLayout* m_tabs;
    /// The selection before this one: the other end of "paths between".
    OperationId m_earlierSelection;
    OperationId m_selection;
    bool m_hasRoomForTabs = true;
};

} // namespace fixscope
