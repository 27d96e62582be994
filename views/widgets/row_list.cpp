#include "views/widgets/row_list.h"

#include "views/widgets/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <QtMath>

namespace fixscope {
namespace {

constexpr double indentWidth = 13;
constexpr double narrowWidth = 440;
constexpr int wrapped = Qt::TextWordWrap | Qt::AlignTop;

} // namespace

void RowModel::reset(std::size_t count, Source source) {
    beginResetModel();
    m_count = static_cast<int>(count);
    m_source = std::move(source);
    endResetModel();
}

void RowModel::reset(std::vector<ListRow> rows) {
    const std::size_t count = rows.size();
    reset(count, [rows = std::move(rows)](int position) {
        return rows[static_cast<std::size_t>(position)];
    });
}

int RowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_count;
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleDescriptionRole)) {
        return {};
    }
    const ListRow item = at(index.row());
    if (role == Qt::DisplayRole) {
        return item.text();
    }
    const char* branch = item.branch == ListRow::Branch::Open     ? ", expanded"
                         : item.branch == ListRow::Branch::Folded ? ", collapsed"
                                                                  : "";
    return QString("Level %1%2").arg(item.indent + 1).arg(branch);
}

RowList::RowList(Document& document, const QString& accessibleName) : m_document(document) {
    setAccessibleName(accessibleName);
    setModel(&m_rows);
    horizontalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setMinimumHeight(24);
    takeTheme();
    connect(&document, &Document::lookChanged, this, &RowList::takeTheme);
    connect(&document, &Document::sessionOpened, this, [this] { m_rows.reset({}); });
}

void RowList::takeTheme() {
    verticalHeader()->setDefaultSectionSize(m_document.theme().rowHeight());
    measureRows();
    updateGeometry();
    viewport()->update();
}

void RowList::fitContent() {
    m_fitsContent = true;
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setAutoScroll(false);
    setMinimumHeight(0);
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    connect(&m_rows, &RowModel::modelReset, this, &RowList::takeTheme);
}

QRectF RowList::paragraphArea(const ListRow& item, const QRectF& text) const {
    const Theme& theme = m_document.theme();
    // With no code above it, the paragraph stands beside the row's note.
    const bool isAlone = item.row.tokens.empty() && item.row.aside.isEmpty();
    const double note =
        isAlone && !item.row.note.isEmpty()
            ? QFontMetricsF(theme.small).horizontalAdvance(item.row.note) + theme.px(8)
            : 0;
    return {text.left(), text.top() + theme.px(isAlone ? 3 : 21), text.width() - note,
            QWIDGETSIZE_MAX};
}

int RowList::heightOfRow(int position, int width) const {
    const Theme& theme = m_document.theme();
    const ListRow item = m_rows.at(position);
    if (item.paragraph.isEmpty()) {
        return theme.rowHeight() + (item.bar.empty() ? 0 : theme.px(8));
    }
    const QRectF text = textArea(position, item).adjusted(0, 0, width - viewport()->width(), 0);
    const QRectF taken =
        QFontMetricsF(theme.prose).boundingRect(paragraphArea(item, text), wrapped, item.paragraph);
    return qCeil(taken.bottom() - text.top()) + theme.px(5);
}

int RowList::heightForWidth(int width) const {
    int total = 0;
    for (int position = 0; position < m_rows.rowCount(); ++position) {
        total += heightOfRow(position, width);
    }
    return total;
}

QSize RowList::sizeHint() const {
    return m_fitsContent ? minimumSizeHint() : QTableView::sizeHint();
}

QSize RowList::minimumSizeHint() const {
    return m_fitsContent ? QSize(0, 0) : QTableView::minimumSizeHint();
}

void RowList::measureRows() {
    for (int position = 0; m_fitsContent && position < m_rows.rowCount(); ++position) {
        setRowHeight(position, heightOfRow(position, viewport()->width()));
    }
}

void RowList::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    measureRows();
}

void RowList::paintBelow(QPainter& painter, const ListRow& item, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    if (!item.paragraph.isEmpty()) {
        painter.setFont(theme.prose);
        painter.setPen(item.row.tokens.empty() && item.row.aside.isEmpty() && !item.row.isDim
                           ? theme.text
                           : theme.muted);
        painter.drawText(paragraphArea(item, area), wrapped, item.paragraph);
    }
    const double thickness = theme.px(m_fitsContent ? 5 : 2);
    QRectF part(area.left(), area.bottom() - (m_fitsContent ? 0 : thickness), 0, thickness);
    painter.setPen(Qt::NoPen);
    for (const auto& [share, colour] : item.bar) {
        part.setWidth(share > 0 ? std::max(share * area.width(), thickness) : 0);
        painter.setBrush(colour);
        painter.drawRoundedRect(part, thickness / 2, thickness / 2);
        part.moveLeft(part.right());
    }
}

void RowList::setPlaceholder(const QString& text) {
    m_placeholder = text;
    setAccessibleDescription(text);
    viewport()->update();
}

void RowList::bringIntoSight(int position) {
    const QModelIndex index = m_rows.index(position);
    executeDelayedItemsLayout();
    if (!viewport()->rect().contains(visualRect(index).adjusted(1, 0, -1, 0))) {
        scrollTo(index, PositionAtCenter);
    }
    viewport()->update();
}

ListRow RowList::shownAt(int position) const {
    ListRow item = m_rows.at(position);
    if (item.terse && width() < m_document.theme().px(narrowWidth)) {
        item.row = *item.terse;
    }
    return item;
}

QRectF RowList::textArea(int position, const ListRow& row) const {
    const Theme& theme = m_document.theme();
    const bool isCard = row.look == ListRow::Look::Card || row.look == ListRow::Look::FreshCard;
    const double inset = theme.padding() + (isCard ? theme.px(9) : 0);
    const double gutter =
        m_gutterCharacters == 0
            ? 0
            : (m_gutterCharacters + (m_fitsContent ? 1 : 2.5)) * theme.characterWidth;
    const double left = inset + gutter + theme.px(indentWidth * (row.indent + (m_isTree ? 1 : 0)));
    return {left, 1.0 * rowViewportPosition(position), viewport()->width() - left - inset,
            1.0 * theme.rowHeight()};
}

void RowList::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const Theme& theme = m_document.theme();
    if (m_rows.rowCount() == 0) {
        painter.setFont(theme.small);
        painter.setPen(theme.muted);
        painter.drawText(viewport()->rect().adjusted(theme.padding(), 4, -theme.padding(), 0),
                         Qt::TextWordWrap, m_placeholder);
    }
    for (int position = std::max(0, rowAt(0));
         position < m_rows.rowCount() && rowViewportPosition(position) < viewport()->height();
         ++position) {
        paintOne(painter, position);
    }
}

void RowList::paintOne(QPainter& painter, int position) {
    const Theme& theme = m_document.theme();
    const ListRow item = shownAt(position);
    const QRectF area = textArea(position, item);
    const QRectF whole(0, area.top(), viewport()->width(), rowHeight(position));
    const bool isFocused = hasFocus() && position == currentIndex().row();
    if (item.look == ListRow::Look::Current) {
        painter.fillRect(whole, theme.accent.fill);
    } else if (item.look == ListRow::Look::Card || item.look == ListRow::Look::FreshCard) {
        painter.setPen(item.look == ListRow::Look::FreshCard ? theme.accent.ink
                       : isFocused                           ? theme.muted
                                                             : theme.border);
        painter.setBrush(theme.card);
        painter.drawRoundedRect(
            whole.adjusted(theme.padding() + 0.5, 0.5, -theme.padding() - 0.5, -1.5), 5, 5);
    } else if (item.look == ListRow::Look::Selected || isFocused) {
        painter.fillRect(whole, item.look == ListRow::Look::Selected ? theme.border : theme.card);
    }
    if (item.row.stripe.isValid()) {
        painter.fillRect(QRectF(whole.topLeft(), QSizeF(theme.px(3), whole.height())),
                         item.row.stripe);
    }
    if (item.row.dot.isValid()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(item.row.dot);
        const double radius = m_gutterCharacters > 0 ? theme.px(4.5) : theme.px(3.5);
        painter.drawEllipse(
            QPointF(radius + theme.px(m_gutterCharacters > 0 ? 6 : 2), whole.center().y()), radius,
            radius);
    }
    if (!item.number.isEmpty()) {
        const double width =
            (m_gutterCharacters + (m_fitsContent ? 0.1 : 1.2)) * theme.characterWidth;
        paintLabel(painter, theme.code, theme.faint,
                   {1.0 * theme.padding(), whole.top(), width, area.height()}, item.number,
                   Qt::AlignRight);
    }
    const QPointF marker(area.left() - theme.px(8), area.center().y());
    if (m_isTree && item.indent > 0) {
        const QPointF elbow = marker - QPointF(theme.px(indentWidth), 0);
        const std::array corners{QPointF(elbow.x(), whole.top() - 2), elbow,
                                 marker +
                                     QPointF(item.branch == ListRow::Branch::None ? 3 : -6, 0)};
        painter.setPen(theme.border);
        painter.drawPolyline(corners.data(), corners.size());
    }
    if (item.branch != ListRow::Branch::None) {
        paintFoldMarker(painter, theme, marker, item.branch == ListRow::Branch::Open);
    }
    paintRow(painter, theme, item.row, area);
    paintBelow(painter, item, area);
}

RowHit RowList::hitAt(int position, double x) const {
    const ListRow item = shownAt(position);
    return hitRow(m_document.theme(), item.row, textArea(position, item), x);
}

void RowList::mousePressEvent(QMouseEvent* event) {
    const int position = rowAt(event->pos().y());
    if (position < 0) {
        return;
    }
    setCurrentIndex(m_rows.index(position));
    const bool isInMargin =
        event->position().x() < textArea(position, m_rows.at(position)).left() - 2;
    if (isInMargin && event->button() == Qt::LeftButton &&
        (m_isTree || (m_gutterCharacters > 0 && !m_fitsContent))) {
        emit marginClicked(position);
    } else {
        emit picked(position, hitAt(position, event->position().x()));
    }
    viewport()->update();
}

void RowList::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const int position = rowAt(event->pos().y()); position >= 0) {
        emit opened(position, hitAt(position, event->position().x()));
    }
}

void RowList::keyPressEvent(QKeyEvent* event) {
    const int before = currentIndex().row();
    const int key = event->key();
    if (before >= 0 && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        emit opened(before, {});
    } else if (before >= 0 && event->matches(QKeySequence::Copy)) {
        QGuiApplication::clipboard()->setText(m_rows.at(before).text());
    } else if (before >= 0 && m_isTree && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        if (m_rows.at(before).branch ==
            (key == Qt::Key_Left ? ListRow::Branch::Open : ListRow::Branch::Folded)) {
            emit marginClicked(before);
        }
    } else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp ||
               key == Qt::Key_PageDown) {
        QTableView::keyPressEvent(event);
        if (currentIndex().row() != before) {
            emit picked(currentIndex().row(), {});
        }
    } else {
        // The base class would search every row for what was typed.
        event->ignore();
    }
    viewport()->update();
}

void RowList::contextMenuEvent(QContextMenuEvent* event) {
    const int position = currentIndex().row();
    if (position >= 0 && m_document.selection() &&
        m_rows.at(position).row.operation == m_document.selection()) {
        QMenu menu(this);
        emit m_document.menuOpening(menu);
        menu.exec(event->globalPos());
    }
}

bool RowList::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QTableView::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const int position = rowAt(help->y()); position >= 0) {
        const ListRow item = m_rows.at(position);
        text = item.toolTip;
        if (text.isEmpty() && item.row.operation) {
            const OperationId target = hitAt(position, help->x()).target;
            text = describe(m_document.history(), target ? target : item.row.operation,
                            m_document.cursor());
        }
    }
    QToolTip::showText(help->globalPos(), plainToolTip(text), this);
    return true;
}

} // namespace fixscope
