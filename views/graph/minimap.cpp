#include "views/graph/minimap.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

namespace fixscope {

Minimap::Minimap(GraphView& view) : QWidget(&view), m_view(view) {
    setAccessibleName("Minimap");
    setCursor(Qt::PointingHandCursor);
    hide();
    const auto forget = [this] {
        m_boxes = {};
        place();
    };
    connect(&view, &GraphView::cameraChanged, this, &Minimap::place);
    connect(&view.model(), &GraphModel::sceneChanged, this, forget);
    connect(&view.model().document(), &Document::lookChanged, this, forget);
}

void Minimap::place() {
    const auto& scene = m_view.model().scene();
    const Theme& theme = m_view.model().document().theme();
    const QSize largest(theme.px(104), theme.px(116));
    const QRect corner({},
                       largest.scaled(largest.boundedTo(m_view.size() / 7), Qt::KeepAspectRatio));
    if (corner.size() != size()) {
        m_boxes = {};
    }
    setGeometry(corner.translated(m_view.rect().bottomRight() - corner.bottomRight() -
                                  QPoint(theme.padding(), theme.padding())));
    const QRectF whole = scene ? scene->bounds() : QRectF();
    const QRectF seen = whole & m_view.camera().visible(m_view.size());
    // It would cover more than it tells of a graph that is nearly all in sight.
    setVisible(seen.width() * seen.height() < 0.8 * whole.width() * whole.height());
    update();
}

QTransform Minimap::mapping() const {
    const QRectF bounds = m_view.model().scene()->bounds();
    const QRectF room = QRectF(rect()).adjusted(6, 6, -6, -6);
    const double across = room.width() / bounds.width();
    const double down = room.height() / bounds.height();
    return QTransform::fromTranslate(room.center().x(), room.center().y())
        .scale(std::min(across, 8 * down), std::min(down, 8 * across))
        .translate(-bounds.center().x(), -bounds.center().y());
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    const Scene& scene = *m_view.model().scene();
    const Document& document = m_view.model().document();
    const Theme& theme = document.theme();
    const QTransform toMap = mapping();
    const auto spot = [&](BoxId box) {
        const QRectF area = toMap.mapRect(scene.bounds(box));
        return QRectF(area.topLeft(), area.size().expandedTo({2, 1}));
    };
    if (m_boxes.isNull()) {
        m_boxes = QPixmap(size() * devicePixelRatio());
        m_boxes.setDevicePixelRatio(devicePixelRatio());
        m_boxes.fill(Qt::transparent);
        QPainter painter(&m_boxes);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme.border);
        painter.setBrush(theme.panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        for (const BoxId box : scene.drawing.boxes.ids()) {
            if (!scene.drawing.boxes[box].isFrame) {
                painter.fillRect(spot(box), theme.solid(Tone::Absent));
            }
        }
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_boxes);
    if (const BoxId box =
            m_view.model().isCurrent() ? scene.boxOf(document.currentOperation()) : BoxId();
        box && !scene.drawing.boxes[box].isFrame) {
        painter.fillRect(spot(box), theme.accent.ink);
    }
    painter.setPen(theme.muted);
    painter.drawRect(toMap.mapRect(m_view.camera().visible(m_view.size())) &
                     QRectF(rect()).adjusted(2, 2, -3, -3));
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    Camera camera = m_view.camera();
    camera.hold(mapping().inverted().map(event->position()), m_view.rect().center());
    m_view.setCamera(camera);
}

} // namespace fixscope
