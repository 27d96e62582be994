#pragma once

#include "core/results/table_text.h"
#include "views/shell/document.h"

#include <QAbstractTableModel>

namespace fixscope {

/// One of a summary's tables, in the order and with the filter that the user chose.
class TableModel : public QAbstractTableModel {
public:
    /// Sorting and filtering read every row, so they are done by `job`.
    TableModel(Document& document, Job& job);

    /// With no table, it is emptied.
    void setTable(std::shared_ptr<const SummaryTable> table);
    const SummaryTable* table() const { return m_table.get(); }
    /// Keeps the rows that have each word in some column.
    void setFilter(const QString& filter);
    /// A column of -1 is the summary's own order.
    void sort(int column, Qt::SortOrder order) override;

    /// The table's row that is shown at a position.
    std::uint32_t rowAt(int position) const { return m_order[static_cast<std::size_t>(position)]; }
    /// Whether the rows stand as the summary gave them, so that their depths make a tree.
    bool isInOwnOrder() const { return m_column < 0 && m_filter.isEmpty(); }
    TableText& text() const { return *m_text; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange();

    Document& m_document;
    Job& m_job;
    std::shared_ptr<const SummaryTable> m_table;
    std::unique_ptr<TableText> m_text;
    std::vector<std::uint32_t> m_order;
    QString m_filter;
    int m_column = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
};

} // namespace fixscope
