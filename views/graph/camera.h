#pragma once

#include <QRectF>
#include <QTransform>
#include <algorithm>

namespace fixscope {

/// Which part of a scene a widget shows.
struct Camera {
    static constexpr double farthest = 0.002;
    static constexpr double nearest = 4;

    /// The point of the scene that is at the widget's top left corner.
    QPointF origin;
    double zoom = 1;

    QPointF toScene(QPointF point) const { return origin + point / zoom; }
    QPointF toWidget(QPointF point) const { return (point - origin) * zoom; }
    QRectF visible(QSizeF widget) const { return {origin, widget / zoom}; }
    QTransform transform() const {
        // Whole pixels keep text and borders sharp.
        const QPoint shift = (-origin * zoom).toPoint();
        return {zoom, 0, 0, zoom, 1.0 * shift.x(), 1.0 * shift.y()};
    }

    /// Puts a point of the scene at a point of the widget.
    void hold(QPointF inScene, QPointF inWidget) { origin = inScene - inWidget / zoom; }
    void zoomAbout(QPointF inWidget, double factor) {
        const QPointF held = toScene(inWidget);
        zoom = std::clamp(zoom * factor, farthest, nearest);
        hold(held, inWidget);
    }
};

} // namespace fixscope
