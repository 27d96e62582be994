#pragma once

#include "views/shell/document.h"
#include "views/widgets/row_painter.h"

#include <QAbstractListModel>
#include <QTableView>

namespace fixscope {

/// A row with its place in a list.
struct ListRow {
    enum class Look : std::uint8_t {
        Plain,
        Selected,
        Current, ///< What the step at the cursor worked on.
        Card,
        FreshCard,
    };
    enum class Branch : std::uint8_t { None, Folded, Open };

    Row row;
    Look look = Look::Plain;
    /// For the gutter, in a list that has one.
    QString number = {};
    int indent = 0;
    /// In a tree, whether it has rows below it.
    Branch branch = Branch::None;
    /// Plain text. Without one, a row about an operation describes that.
    QString toolTip = {};
    /// What is painted in place of `row` where the list is narrow.
    std::optional<Row> terse = {};
    /// Prose that wraps below the row, in a list that fits its content. The row may then be empty.
    QString paragraph = {};
    /// A bar below the text: each part's share of the width, and its colour.
    std::vector<std::pair<double, QColor>> bar = {};

    /// All that it says, for a screen reader or the clipboard.
    QString text() const {
        return paragraph.isEmpty() ? row.text() : (row.text() + "  " + paragraph).trimmed();
    }
};

/// A list that makes each row when it is shown, so its length costs nothing.
class RowModel : public QAbstractListModel {
public:
    using Source = std::function<ListRow(int)>;

    void reset(std::size_t count, Source source);
    void reset(std::vector<ListRow> rows);
    ListRow at(int position) const { return m_source(position); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    int m_count = 0;
    Source m_source;
};

/// Shows a RowModel. It empties itself when the run changes, since rows are about one run.
class RowList : public QTableView {
    Q_OBJECT

public:
    RowList(Document& document, const QString& accessibleName);

    RowModel& rows() { return m_rows; }
    void setGutter(int characters) { m_gutterCharacters = characters; }
    /// Draws lines from each row to its parent.
    void setTree(bool isTree) { m_isTree = isTree; }
    /// Makes a short list as tall as its rows, each as tall as its paragraph needs.
    void fitContent();
    int heightForWidth(int width) const override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    /// What to say while there are no rows.
    void setPlaceholder(const QString& text);
    /// Scrolls only if the row is out of sight.
    void bringIntoSight(int position);

signals:
    /// By a click or the arrow keys.
    void picked(int position, const fixscope::RowHit& hit);
    /// By a double click or Return.
    void opened(int position, const fixscope::RowHit& hit);
    /// A click left of the text: on the gutter, or on a tree's marker.
    void marginClicked(int position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void takeTheme();
    void measureRows();
    int heightOfRow(int position, int width) const;
    void paintBelow(QPainter& painter, const ListRow& item, const QRectF& area) const;
    /// The part of a row that its paragraph may take.
    QRectF paragraphArea(const ListRow& item, const QRectF& text) const;
    void paintOne(QPainter& painter, int position);
    ListRow shownAt(int position) const;
    QRectF textArea(int position, const ListRow& row) const;
    RowHit hitAt(int position, double x) const;

    Document& m_document;
    RowModel m_rows;
    int m_gutterCharacters = 0;
    bool m_isTree = false;
    bool m_fitsContent = false;
    QString m_placeholder;
};

} // namespace fixscope
