#pragma once

#include "core/debug/precedence.h"
#include "views/shell/panel.h"

class QLabel;
class QLineEdit;
class QToolButton;

namespace fixscope {

class GraphModel;
class RowList;

/// Answers "why must A run before B?", at the end of the run.
class OrderPanel : public Panel {
public:
    OrderPanel(Document& document, GraphModel& graph);

    /// About the last two operations that were selected. Empty unless there are two.
    QString questionAboutSelections() const;
    /// Fills in as much of that as there is, and answers it.
    void askAboutSelections();

private:
    void refresh() override;
    void hideEvent(QHideEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void answer();
    OperationId operationNamedIn(const QLineEdit& field, FunctionId scope) const;
    QString nameToType(OperationId operation) const;
    void showPathAlone();

    GraphModel& m_graph;
    std::array<QLineEdit*, 2> m_fields;
    QLabel* m_summary;
    QToolButton* m_focus;
    RowList* m_list;
    std::array<OperationId, 2> m_selections;
    /// Made for the first question about a run.
    std::optional<OrderGraph> m_order;
    Precedence m_answer;
    /// The operations of the path, sorted.
    std::vector<OperationId> m_striped;
};

} // namespace fixscope
