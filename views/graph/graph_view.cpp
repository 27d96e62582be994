#include "views/graph/graph_view.h"

#include "views/graph/framing.h"
#include "views/graph/pointing.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

namespace fixscope {
namespace {

constexpr double sightMargin = 30;
constexpr double keyPan = 80;

} // namespace

GraphView::GraphView(GraphModel& model)
    : m_model(model), m_document(model.document()), m_theme(m_document.theme().isDark) {
    setAccessibleName("Graph");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(200, 120);
    const auto takeTheme = [this, scale = m_document.theme().scale]() mutable {
        m_theme = Theme(m_document.theme().isDark);
        const double factor =
            m_document.theme().scale / std::exchange(scale, m_document.theme().scale);
        if (factor != 1) {
            zoomBy(factor);
        }
        update();
    };
    connect(&m_document, &Document::lookChanged, this, takeTheme);
    connect(&m_document, &Document::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&m_document, &Document::cursorChanged, this, &GraphView::follow);
    connect(&m_document, &Document::revealRequested, this, &GraphView::reveal);
    connect(&m_document, &Document::sessionOpened, this, [this](const Session& session) {
        m_awaited = {};
        m_held.reset();
        const auto saved = session.view.find("camera");
        const QStringList numbers =
            toQt(saved == session.view.end() ? "" : saved->second).split(' ');
        if (numbers.size() == 3 && numbers[2].toDouble() >= Camera::farthest &&
            numbers[2].toDouble() <= Camera::nearest) {
            m_savedCamera = {{1.0 * numbers[0].toInt(), 1.0 * numbers[1].toInt()},
                             numbers[2].toDouble()};
        }
    });
    connect(&model, &GraphModel::sceneChanged, this, &GraphView::takeScene);
}

void GraphView::save(std::map<std::string, std::string>& view) const {
    const QPoint origin = m_camera.origin.toPoint();
    view["camera"] =
        QString("%1 %2 %3").arg(origin.x()).arg(origin.y()).arg(m_camera.zoom).toStdString();
    m_model.save(view);
}

void GraphView::setCamera(const Camera& camera) {
    m_camera = camera;
    m_isUntouched = false;
    if (m_model.scene()) {
        // Some of the graph always stays in sight.
        const QRectF bounds = m_model.scene()->bounds();
        const QSizeF sight = m_camera.visible(size()).size();
        const double keep = std::min(2 * sightMargin / camera.zoom, sight.height() / 2);
        QPointF& origin = m_camera.origin;
        origin.setX(std::min(std::max(origin.x(), keep - sight.width()), bounds.right() - keep));
        origin.setY(std::min(std::max(origin.y(), keep - sight.height()), bounds.bottom() - keep));
    }
    update();
    emit cameraChanged();
}

void GraphView::zoomBy(double factor) {
    Camera camera = m_camera;
    camera.zoomAbout(rect().center(), factor);
    setCamera(camera);
}

void GraphView::zoomToFit() {
    if (m_model.scene()) {
        setCamera(cameraFittingAll(*m_model.scene(), size(), m_document.theme().scale));
    }
}

void GraphView::resetCamera() {
    setCamera(initialCamera(*m_model.scene(), size(), m_document.theme().scale));
    m_isUntouched = true;
}

void GraphView::takeScene(bool isContinued) {
    const Scene& scene = *m_model.scene();
    const auto held = std::exchange(m_held, {});
    if (m_savedCamera) {
        setCamera(*std::exchange(m_savedCamera, {}));
    } else if (!isContinued || (m_isUntouched && !held && !m_awaited)) {
        resetCamera();
        const OperationId current = m_document.cursor() < m_document.trace().end()
                                        ? m_document.currentOperation()
                                        : OperationId();
        m_awaited = m_awaited                ? m_awaited
                    : m_document.selection() ? m_document.selection()
                                             : current;
    } else if (held && held->node.value < scene.graph->nodes.size()) {
        Camera camera = m_camera;
        camera.hold(scene.bounds(scene.drawing.boxOf[held->node]).topLeft(), held->corner);
        setCamera(camera);
    } else if (m_program.lock() != scene.run->program) {
        // After an edit or a pass, what the camera looked at may have moved or gone.
        setCamera(clampedToScene(scene, size(), m_camera));
        m_awaited = m_awaited ? m_awaited : m_document.selection();
    }
    m_program = scene.run->program;
    bringIntoSight(std::exchange(m_awaited, {}));
    update();
    emit cameraChanged();
}

void GraphView::follow() {
    update();
    const OperationId operation = m_document.currentOperation();
    if (!m_isFollowing || !operation || !m_model.isCurrent()) {
        return;
    }
    const Program& program = m_document.program();
    const bool isShown =
        m_model.scene()->options == m_model.options() && m_model.scene()->boxOf(operation);
    if (isShown) {
        const EdgeId edge = m_document.trace().anchorOf(m_document.cursor()).edge();
        bringIntoSight(edge && m_model.scene()->graph->showsBlocks
                           ? program.label(program.edges[edge].to)
                           : operation);
    } else if (const FunctionId function = program.functionOf(operation);
               function && m_model.options().focus.empty() && program.hasControlFlow()) {
        m_document.showFunction(function);
        m_awaited = m_model.job().isRunning() ? operation : OperationId();
    }
}

void GraphView::reveal() {
    const OperationId operation = m_document.selection();
    if (operation && m_model.reveal(operation)) {
        bringIntoSight(operation);
    } else if (m_model.job().isRunning()) {
        m_awaited = operation;
    }
}

void GraphView::bringIntoSight(OperationId operation) {
    if (!m_model.isCurrent() || !m_model.scene()->boxOf(operation)) {
        return;
    }
    const QRectF area = m_model.scene()->areaOf(operation);
    const QRectF sight = m_camera.visible(size());
    const double margin = sightMargin / m_camera.zoom / 3;
    Camera camera = m_camera;
    if (area.left() < sight.left() || std::min(area.right(), area.left() + 500) > sight.right()) {
        camera.origin.setX(std::min(area.left() - margin, area.center().x() - sight.width() / 2));
    }
    if (area.top() < sight.top() + margin || area.bottom() > sight.bottom() - margin) {
        camera.origin.setY(area.top() - sight.height() / 3);
    }
    if (camera.origin != m_camera.origin) {
        setCamera(camera);
    }
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), m_theme.canvas);
    const auto& scene = m_model.scene();
    if (!scene || scene->drawing.boxes.size() == 1) {
        paintLabel(painter, m_document.theme().prose, m_theme.muted, rect(),
                   scene ? "Nothing to draw here." : "", Qt::AlignHCenter);
        return;
    }
    painter.setTransform(m_camera.transform());
    PaintOptions options{m_theme, scene->run->trace.end(), m_camera.visible(size()), m_camera.zoom};
    if (m_model.isCurrent()) {
        options.moment = m_document.cursor();
        options.marksStep = !m_document.showsResult();
        options.selection = m_document.selection();
        options.isLit = [this](OperationId operation) {
            return receivesSelection(m_document, operation);
        };
        options.row = [this](OperationId operation) { return m_document.row(operation); };
    }
    paintScene(painter, *scene, options);
    if (const std::size_t omitted = scene->drawing.omittedArcs; omitted > 0) {
        const Theme& theme = m_document.theme();
        const QString note = counted(omitted, "indirect or backward edge") + " not drawn";
        const QRect area(0, height() - theme.rowHeight(),
                         QFontMetrics(theme.small).horizontalAdvance(note) + 2 * theme.padding(),
                         theme.rowHeight());
        painter.resetTransform();
        painter.fillRect(area, theme.canvas);
        paintLabel(painter, theme.small, theme.muted, area, note, Qt::AlignHCenter);
    }
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    if (m_isUntouched && m_model.scene()) {
        resetCamera();
    }
    emit cameraChanged();
}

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
    const auto callees = m_document.program().callees(pointed.operation);
    if (scene.graph->isRegion(scene.drawing.boxes[pointed.box].node)) {
        toggleFold(pointed.box, event->position());
    } else if (!callees.empty()) {
        m_document.goToFunction(callees.front());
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
        return scene.boxOf(operation) && isListed(m_document.history(), operation) &&
               m_document.program().operations[operation].kind != OperationKind::Annotation;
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
