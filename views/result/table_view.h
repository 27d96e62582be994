#pragma once

#include "views/result/table_model.h"

#include <QTableView>

namespace fixscope {

/// Shows a TableModel. A click on a header sorts, a row selects its instruction, and Ctrl+C copies
/// the selected rows as TSV, or the whole table if fewer than two are selected.
class TableView : public QTableView {
public:
    TableView(Document& document, Job& job);

    TableModel& rows() { return m_rows; }
    void setTable(std::shared_ptr<const SummaryTable> table);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void sortBy(int column);
    void fitColumns();
    void pick(const QModelIndex& index);
    void copy();

    Document& m_document;
    TableModel m_rows;
    /// The width that each column would like.
    std::vector<int> m_wantedWidths;
    int m_sortedColumn = -1;
    int m_clicksOnColumn = 0;
};

} // namespace fixscope
