#include "views/result/table_view.h"

#include "views/widgets/result_row.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <numeric>

namespace fixscope {
namespace {

/// Columns are as wide as this many of the first rows need.
constexpr int rowsMeasured = 60;
constexpr int cellMargin = 11;

class FieldPainter : public QStyledItemDelegate {
public:
    FieldPainter(const Document& document, const TableModel& model, QObject* parent)
        : QStyledItemDelegate(parent), m_document(document), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        using enum SummaryTable::Column::Type;
        const Theme& theme = m_document.theme();
        const SummaryTable& table = *m_model.table();
        const auto column = static_cast<std::size_t>(index.column());
        const std::uint32_t number = m_model.rowAt(index.row());
        const SummaryTable::Row& row = table.rows[number];
        const SummaryTable::Column::Type type = table.columns[column].type;
        const QString text = index.data().toString();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, theme.accent.fill);
        }
        const int indent =
            column == 1 && m_model.isInOwnOrder() ? theme.px(14.0 * std::min(row.depth, 12U)) : 0;
        const QRectF area = QRectF(option.rect)
                                .adjusted(theme.px(cellMargin) + indent, 0,
                                          -theme.px(type == Number ? cellMargin : 2), 0);
        if (type == Badge || type == Fact) {
            const auto* badge = std::get_if<fixscope::Badge>(&table.field(number, column));
            const CellId cell = type == Fact ? m_model.text().cellOf(row) : CellId();
            Chip chip{text, badge != nullptr ? badge->tone
                            : cell ? m_document.history().toneAt(cell, m_document.trace().end())
                                   : Tone::Absent};
            fitChip(theme, chip, area.width());
            if (!text.isEmpty()) {
                paintChip(*painter, theme, chip, {area.left(), area.center().y()});
            }
        } else if (type == SourceLine || type == Instruction) {
            const std::string_view line =
                type == SourceLine && row.operation ? m_model.text().sourceLine(row.operation) : "";
            paintRow(*painter, theme,
                     {!line.empty()   ? sourceTokens(line)
                      : row.operation ? m_document.program().tokens(row.operation, Verbosity::Brief)
                                      : std::vector<Token>()},
                     area);
        } else {
            paintLabel(*painter, fontOf(theme, type),
                       type == Place || type == Scope ? theme.muted : theme.text, area, text,
                       type == Number ? Qt::AlignRight : Qt::AlignLeft);
        }
        painter->restore();
    }

    static const QFont& fontOf(const Theme& theme, SummaryTable::Column::Type type) {
        return type == SummaryTable::Column::Type::Number ||
                       type == SummaryTable::Column::Type::Prose
                   ? theme.prose
                   : theme.code;
    }

private:
    const Document& m_document;
    const TableModel& m_model;
};

} // namespace

TableView::TableView(Document& document, Job& job) : m_document(document), m_rows(document, job) {
    setAccessibleName("Table");
    setModel(&m_rows);
    setItemDelegate(new FieldPainter(document, m_rows, this));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    setAutoScroll(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setAccessibleName("Columns");
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setHighlightSections(false);
    disconnect(horizontalHeader(), SIGNAL(sectionPressed(int)), this, nullptr);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &TableView::sortBy);
    connect(this, &QTableView::clicked, this, &TableView::pick);
    connect(this, &QTableView::activated, &document, &Document::sourceRequested);
    connect(&document, &Document::lookChanged, viewport(), qOverload<>(&QWidget::update));
}

void TableView::setTable(std::shared_ptr<const SummaryTable> table) {
    const Theme& theme = m_document.theme();
    m_rows.setTable(std::move(table));
    m_sortedColumn = -1;
    verticalHeader()->setDefaultSectionSize(theme.px(24));
    horizontalHeader()->setFont(theme.small);
    m_wantedWidths.clear();
    for (int column = 0; column < m_rows.columnCount(); ++column) {
        const SummaryTable::Column& described =
            m_rows.table()->columns[static_cast<std::size_t>(column)];
        const QFontMetrics metrics(FieldPainter::fontOf(theme, described.type));
        const bool isChip = described.type == SummaryTable::Column::Type::Badge ||
                            described.type == SummaryTable::Column::Type::Fact;
        int widest = QFontMetrics(theme.small).horizontalAdvance(toQt(described.title) + " ▾");
        for (int row = 0; row < std::min(m_rows.rowCount(), rowsMeasured); ++row) {
            const int extra =
                (isChip ? 14 : 0) +
                (column == 1 ? 14 * static_cast<int>(std::min(
                                        m_rows.table()->rows[m_rows.rowAt(row)].depth, 12U))
                             : 0);
            widest = std::max(
                widest, metrics.horizontalAdvance(m_rows.index(row, column).data().toString()) +
                            theme.px(extra));
        }
        m_wantedWidths.push_back(widest + theme.px(2 * cellMargin + 2));
    }
    fitColumns();
}

/// If they do not all fit, the widest give way first, but never to less than can be read.
void TableView::fitColumns() {
    const auto totalUnder = [&](int cap) {
        return std::transform_reduce(m_wantedWidths.begin(), m_wantedWidths.end(), 0, std::plus(),
                                     [cap](int width) { return std::min(width, cap); });
    };
    int cap = viewport()->width();
    while (cap > m_document.theme().px(150) && totalUnder(cap) > viewport()->width()) {
        cap -= 4;
    }
    for (int column = 0; const int width : m_wantedWidths) {
        setColumnWidth(column++, std::min(width, cap));
    }
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        fitColumns();
    }
}

/// Numbers start with the largest. A third click gives the summary's own order back.
void TableView::sortBy(int column) {
    m_clicksOnColumn =
        std::exchange(m_sortedColumn, column) == column ? (m_clicksOnColumn + 1) % 3 : 0;
    const auto type = m_rows.table()->columns[static_cast<std::size_t>(column)].type;
    const bool startsHigh =
        type == SummaryTable::Column::Type::Number || type == SummaryTable::Column::Type::Badge;
    m_rows.sort(m_clicksOnColumn == 2 ? -1 : column,
                startsHigh == (m_clicksOnColumn == 0) ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void TableView::pick(const QModelIndex& index) {
    if (const SummaryTable::Row& row = m_rows.table()->rows[m_rows.rowAt(index.row())];
        row.operation) {
        m_document.goTo(row.operation, row.cell);
    }
}

void TableView::copy() {
    std::vector<std::uint32_t> rows;
    const QItemSelection selected = selectionModel()->selection();
    const bool takesAll =
        selected.empty() || (selected.size() == 1 && selected.front().height() == 1);
    for (int position = 0; position < m_rows.rowCount(); ++position) {
        if (takesAll || selected.contains(m_rows.index(position, 0))) {
            rows.push_back(m_rows.rowAt(position));
        }
    }
    QGuiApplication::clipboard()->setText(toQt(m_rows.text().tsv(*m_rows.table(), rows)));
}

void TableView::keyPressEvent(QKeyEvent* event) {
    const int before = currentIndex().row();
    if (event->matches(QKeySequence::Copy) && m_rows.table() != nullptr) {
        copy();
    } else if (!event->text().isEmpty() && event->text().front().isPrint()) {
        // The base class would search every row for what was typed.
        event->ignore();
    } else {
        QTableView::keyPressEvent(event);
    }
    if (currentIndex().isValid() && currentIndex().row() != before) {
        scrollTo(currentIndex().siblingAtColumn(0));
        pick(currentIndex());
    }
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    if (m_rows.table() == nullptr) {
        return;
    }
    QMenu menu(this);
    menu.addAction("Copy as TSV", this, &TableView::copy);
    if (currentIndex().isValid()) {
        pick(currentIndex());
        emit m_document.menuOpening(menu);
    }
    menu.exec(event->globalPos());
}

} // namespace fixscope
