#pragma once

#include "views/shell/panel.h"

class QLabel;
class QToolButton;

namespace fixscope {

class GraphModel;
class RowList;
struct ListRow;

/// The state of the sweep at the cursor: each resource's last writer, and its readers since.
class ResourceStrip : public Panel {
public:
    ResourceStrip(Document& document, GraphModel& graph);

private:
    void refresh() override;
    /// The cells with the accesses of the region that the step at the cursor is in.
    std::vector<CellId> recordsAtCursor() const;
    std::string resourceOf(CellId record) const;
    ListRow rowFor(CellId record) const;
    void toggleFilter(CellId record);

    GraphModel& m_graph;
    QLabel* m_heading;
    QToolButton* m_skip;
    RowList* m_list;
    std::vector<CellId> m_records;
    std::size_t m_nameWidth = 0;
};

} // namespace fixscope
