#include "views/result/table_model.h"

#include "core/run/sources.h"
#include "views/widgets/text.h"

#include <numeric>

namespace fixscope {
namespace {

using ColumnType = SummaryTable::Column::Type;

std::unique_ptr<TableText> textOf(const Run& run) {
    return std::make_unique<TableText>(run.history, run.input->path, sourceLinesOf(run));
}

std::vector<std::uint32_t> filterRows(const SummaryTable& table, TableText& text,
                                      const QStringList& words, const std::stop_token& stop) {
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < table.rows.size() && !stop.stop_requested(); ++row) {
        QString whole;
        for (std::size_t column = 0; column < table.columns.size() && !words.isEmpty(); ++column) {
            whole += toQt(text.shown(table, row, column)) + ' ';
        }
        if (std::ranges::all_of(words, [&](const QString& word) {
                return whole.contains(word, Qt::CaseInsensitive);
            })) {
            rows.push_back(row);
        }
    }
    return rows;
}

/// Numbers go by size, places by file and then line, badges by their tone, and the rest by text.
void sortRows(std::vector<std::uint32_t>& rows, const SummaryTable& table, std::size_t column,
              bool descends, const Program& program, TableText& text) {
    std::vector<std::pair<std::string, std::uint64_t>> keys(table.rows.size());
    for (const std::uint32_t row : rows) {
        const SummaryTable::Field& field = table.field(row, column);
        const OperationId operation = table.rows[row].operation;
        if (const auto* number = std::get_if<std::uint64_t>(&field)) {
            keys[row].second = *number;
        } else if (const auto* badge = std::get_if<Badge>(&field)) {
            keys[row].second = static_cast<std::uint64_t>(badge->tone);
        } else if (table.columns[column].type == ColumnType::Place && operation) {
            const SourcePosition source = program.source(operation);
            keys[row] = {std::string(source.file), source ? source.line : program.line(operation)};
        } else {
            keys[row].first = text.shown(table, row, column);
        }
    }
    std::ranges::stable_sort(rows, [&](std::uint32_t left, std::uint32_t right) {
        return descends ? keys[right] < keys[left] : keys[left] < keys[right];
    });
}

} // namespace

TableModel::TableModel(Document& document, Job& job) : m_document(document), m_job(job) {
    connect(&document, &Document::sessionOpened, this, [this] { setTable(nullptr); });
}

void TableModel::setTable(std::shared_ptr<const SummaryTable> table) {
    m_job.cancel();
    beginResetModel();
    m_table = std::move(table);
    m_text = m_table ? textOf(*m_document.run()) : nullptr;
    m_order.resize(m_table ? m_table->rows.size() : 0);
    std::iota(m_order.begin(), m_order.end(), 0U);
    m_column = -1;
    m_filter.clear();
    endResetModel();
}

void TableModel::setFilter(const QString& filter) {
    m_filter = filter.trimmed();
    arrange();
}

void TableModel::sort(int column, Qt::SortOrder order) {
    m_column = column;
    m_direction = order;
    arrange();
}

void TableModel::arrange() {
    if (!m_table) {
        return;
    }
    m_job.start({}, [this, table = m_table, run = m_document.run(),
                     words = m_filter.split(' ', Qt::SkipEmptyParts), column = m_column,
                     descends = m_direction == Qt::DescendingOrder](const std::stop_token& stop) {
        const auto text = textOf(*run);
        std::vector<std::uint32_t> rows = filterRows(*table, *text, words, stop);
        if (column >= 0 && !stop.stop_requested()) {
            sortRows(rows, *table, static_cast<std::size_t>(column), descends, *run->program,
                     *text);
        }
        return [this, rows = std::move(rows)] {
            beginResetModel();
            m_order = rows;
            endResetModel();
        };
    });
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_table ? 0 : static_cast<int>(m_table->columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const auto column = static_cast<std::size_t>(index.column());
    const std::string shown = m_text->shown(*m_table, rowAt(index.row()), column);
    const QString text =
        m_table->columns[column].type == ColumnType::Prose ? typeset(shown) : toQt(shown);
    return role == Qt::DisplayRole ? text : plainToolTip(text);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const SummaryTable::Column& column = m_table->columns[static_cast<std::size_t>(section)];
    if (role == Qt::TextAlignmentRole) {
        return QVariant::fromValue(
            (column.type == ColumnType::Number ? Qt::AlignRight : Qt::AlignLeft) |
            Qt::AlignVCenter);
    }
    const char* arrow = section != m_column ? "" : m_direction == Qt::AscendingOrder ? " ▴" : " ▾";
    return role == Qt::DisplayRole ? toQt(column.title) + arrow : QVariant();
}

} // namespace fixscope
