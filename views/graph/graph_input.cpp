// How a GraphView answers the mouse and the keys.

#include "views/graph/graph_view.h"
#include "views/graph/pointing.h"
#include "views/widgets/text.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QToolTip>
#include <algorithm>
#include <cmath>
#include <utility>

namespace fixscope {
namespace {

constexpr double keyPan = 80;

} // namespace

bool GraphView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && m_model.isCurrent()) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const Scene& scene = *m_model.scene();
        const Pointed pointed = pointAt(m_document, scene, m_theme, m_camera.toScene(help->pos()));
        QToolTip::showText(help->globalPos(), plainToolTip(toolTipFor(m_document, scene, pointed)),
                           this);
        return true;
    }
    return QWidget::event(event);
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::RightButton) {
        m_pressed = event->position();
        m_isDragging = false;
    }
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
    if (m_pressed) {
        const QPointF moved = event->position() - *m_pressed;
        m_isDragging = m_isDragging || moved.manhattanLength() >= QApplication::startDragDistance();
        if (m_isDragging) {
            setCursor(Qt::ClosedHandCursor);
            setCamera({m_camera.origin - moved / m_camera.zoom, m_camera.zoom});
            m_pressed = event->position();
        }
    } else if (m_model.isCurrent()) {
        const auto action =
            pointAt(m_document, *m_model.scene(), m_theme, m_camera.toScene(event->position()))
                .action;
        const bool isButton =
            action == Pointed::Action::Fold || action == Pointed::Action::Lengthen;
        setCursor(isButton ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    if (std::exchange(m_pressed, {}) && !m_isDragging && event->button() == Qt::LeftButton) {
        click(event->position());
    }
}

void GraphView::click(QPointF position) {
    if (!m_model.isCurrent()) {
        return;
    }
    const Pointed pointed =
        pointAt(m_document, *m_model.scene(), m_theme, m_camera.toScene(position));
    m_hasJustFolded = pointed.action == Pointed::Action::Fold;
    if (m_hasJustFolded) {
        toggleFold(pointed.box, position);
    } else if (pointed.action == Pointed::Action::Lengthen) {
        const Scene& scene = *m_model.scene();
        m_held = {scene.drawing.boxes[pointed.box].node,
                  m_camera.toWidget(scene.bounds(pointed.box).topLeft())};
        m_model.toggleLength(pointed.box);
    } else {
        m_document.select(pointed.operation, pointed.cell);
    }
}

void GraphView::toggleFold(BoxId box, QPointF pointer) {
    const Scene& scene = *m_model.scene();
    QPointF corner = m_camera.toWidget(scene.bounds(box).topLeft());
    // The title is the only part that both shapes have, so that goes under the pointer.
    corner.setX(std::max(corner.x(), pointer.x() - 100 * m_camera.zoom));
    corner.setY(std::max(corner.y(), pointer.y() - Scene::lineHeight * m_camera.zoom));
    m_held = {scene.drawing.boxes[box].node, corner};
    m_model.toggleFold(box);
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!m_model.isCurrent() || m_hasJustFolded || event->button() != Qt::LeftButton) {
        return;
    }
    const Scene& scene = *m_model.scene();
    const Pointed pointed =
        pointAt(m_document, scene, m_theme, m_camera.toScene(event->position()));
    if (pointed.action != Pointed::Action::Select) {
        return;
    }

    if (scene.graph->isRegion(scene.drawing.boxes[pointed.box].node)) {
        toggleFold(pointed.box, event->position());
    } else if (pointed.callee) {
        m_document.goToFunction(pointed.callee);
    } else if (pointed.target) {
        m_document.goTo(pointed.target);
    }
}

void GraphView::wheelEvent(QWheelEvent* event) {
    Camera camera = m_camera;
    const QPointF delta = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        camera.zoomAbout(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
    } else {
        const bool isSideways = event->modifiers().testFlag(Qt::ShiftModifier);
        camera.origin -= (isSideways ? delta.transposed() : delta) / camera.zoom;
    }
    setCamera(camera);
}

void GraphView::moveSelection(int direction) {
    const Scene& scene = *m_model.scene();
    const auto operations = m_document.program().functions[m_document.function()].operations;
    const OperationId selection = m_document.selection();
    const auto isShown = [&](OperationId operation) {
        if (!scene.boxOf(operation) || !isListed(m_document.history(), operation)) {
            return false;
        }
        // A source line is one stop, however many instructions it has.
        return scene.graph->showsSource && scene.shows(operation)
                   ? scene.contents[scene.boxOf(operation)]
                             .lines[scene.lineOf(operation)]
                             .operation == operation
                   : m_document.program().operations[operation].kind != OperationKind::Annotation;
    };
    OperationId next = selection
                           ? OperationId(selection.value + static_cast<std::uint32_t>(direction))
                           : operations.front();
    for (; next.value < m_document.program().operations.size();
         next = OperationId(next.value + static_cast<std::uint32_t>(direction))) {
        if (isShown(next)) {
            m_document.select(next);
            bringIntoSight(next);
            return;
        }
    }
}

void GraphView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const BoxId box =
        m_model.isCurrent() ? m_model.scene()->boxOf(m_document.selection()) : BoxId();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.8 : 1.25);
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && m_model.isCurrent()) {
        moveSelection(key == Qt::Key_Up ? -1 : 1);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const double distance = key == Qt::Key_Left ? -keyPan : keyPan;
        setCamera({m_camera.origin + QPointF(distance / m_camera.zoom, 0), m_camera.zoom});
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        const double distance = (key == Qt::Key_PageUp ? -0.8 : 0.8) * height();
        setCamera({m_camera.origin + QPointF(0, distance / m_camera.zoom), m_camera.zoom});
    } else if ((key == Qt::Key_Return || key == Qt::Key_Backspace) && box) {
        // Return opens the region that hides the selection, and Backspace folds the one around it.
        const Scene& scene = *m_model.scene();
        const BoxId region = key == Qt::Key_Return ? box : scene.drawing.boxes[box].parent;
        if (region.value > 0 && scene.graph->isRegion(scene.drawing.boxes[region].node)) {
            toggleFold(region, m_camera.toWidget(scene.bounds(box).topLeft()));
        }
    } else {
        QWidget::keyPressEvent(event);
    }
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
    if (!m_model.isCurrent()) {
        return;
    }
    const Pointed pointed =
        pointAt(m_document, *m_model.scene(), m_theme, m_camera.toScene(event->pos()));
    if (event->reason() == QContextMenuEvent::Mouse) {
        m_document.select(pointed.operation, pointed.cell);
    }
    QMenu menu(this);
    emit m_document.menuOpening(menu);
    menu.exec(event->globalPos());
}

} // namespace fixscope
