#pragma once

#include "views/graph/graph_view.h"

#include <QPixmap>

namespace fixscope {

/// The whole graph in a corner of its view, while that shows only a part. Dragging on it pans.
class Minimap : public QWidget {
public:
    explicit Minimap(GraphView& view);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void place();
    /// From the scene to this widget. A long thin graph is stretched, or it would be a line.
    QTransform mapping() const;

    GraphView& m_view;
    QPixmap m_boxes;
};

} // namespace fixscope
