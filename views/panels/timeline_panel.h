#pragma once

#include "views/shell/panel.h"

#include <QPixmap>

namespace fixscope {

/// The count of each state over the steps, with a cursor to drag.
class TimelinePanel : public Panel {
public:
    /// A dot above one step, or a band over several.
    struct Mark {
        Moment first = 0;
        Moment last = 0;
        QColor colour;
        QString text;
    };

    explicit TimelinePanel(Document& document);

    /// Replaces the marks of one feature. Each list is sorted by its first step.
    void setMarks(const QString& owner, std::vector<Mark> marks);
    QRectF chartArea() const;
    /// The right edge of a moment's bar, where the cursor stands.
    double positionOf(Moment moment) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void refresh() override;
    void drawChart();
    void paintLegend(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;
    Moment momentAt(double x) const;

    QPixmap m_chart;
    std::map<QString, std::vector<Mark>> m_marks;
};

} // namespace fixscope
