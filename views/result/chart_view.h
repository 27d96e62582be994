#pragma once

#include "core/results/stacking.h"
#include "core/results/summary.h"
#include "views/shell/document.h"

#include <QPixmap>
#include <QWidget>

namespace fixscope {

/// The summary's chart, stacked by group, with a cursor to drag. The bands are drawn once, so
/// moving the cursor costs the same at any size.
class ChartView : public QWidget {
public:
    explicit ChartView(Document& document);

    /// Call it when the summary has changed.
    void refresh();
    QRectF plotArea() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const Chart& chart() const { return m_summary->charts.front(); }
    std::uint32_t cursor() const;
    double xOf(double position) const;
    void moveTo(std::int64_t position);
    void drawBackdrop();
    void drawBands(QPainter& painter, const QRectF& area) const;
    void drawAxes(QPainter& painter, const QRectF& area) const;
    double heightOf(std::uint64_t amount) const;
    QString cursorText() const;

    Document& m_document;
    std::shared_ptr<const Summary> m_summary;
    std::optional<Stacking> m_stacking;
    std::size_t m_grouping = 0;
    QPixmap m_backdrop;
};

} // namespace fixscope
