#include "views/graph/graph_view.h"

#include "views/graph/framing.h"
#include "views/graph/graph_accessibility.h"
#include "views/graph/pointing.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <algorithm>
#include <map>
#include <utility>

namespace fixscope {
namespace {

constexpr double sightMargin = 30;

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
    connect(&m_document, &Document::runChanged, this, [this](Document::Place place) {
        m_owesStep = place == Document::Place::Fresh && !m_savedCamera;
    });
    connect(&model, &GraphModel::sceneChanged, this, &GraphView::takeScene);
    connect(&model, &GraphModel::optionsChanged, this, qOverload<>(&QWidget::update));
    makeAccessible(*this);
}

void GraphView::setFollowing(bool isFollowing) {
    m_isFollowing = isFollowing;
    if (m_document.hasRun()) {
        follow();
    }
}

OperationId GraphView::subject() const {
    if (!m_model.isCurrent()) {
        return {};
    }
    const Scene& scene = *m_model.scene();
    const OperationId step =
        m_isFollowing ? operationOfStep(*scene.run, m_document.step()) : OperationId();
    for (const OperationId operation : {m_awaited, step, m_document.selection()}) {
        if (scene.boxOf(operation)) {
            return operation;
        }
    }
    return m_document.showsResult() ? scene.summary->focus : OperationId();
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
    setCamera(initialCamera(*m_model.scene(), size(), m_document.theme().scale, subject()));
    m_isUntouched = true;
}

void GraphView::takeScene(bool isContinued) {
    const Scene& scene = *m_model.scene();
    const auto held = std::exchange(m_held, {});
    if (m_savedCamera) {
        setCamera(*std::exchange(m_savedCamera, {}));
    } else if (!isContinued ||
               (m_isUntouched && !held && (!m_awaited || m_awaited == scene.summary->focus))) {
        resetCamera();
        m_awaited = {};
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
    if (m_owesStep) {
        follow();
    }
}

void GraphView::follow() {
    update();
    const OperationId operation = operationOfStep(*m_document.run(), m_document.step());
    // Steps may come faster than scenes, so each scene is finished before the latest step is
    // followed.
    m_owesStep = m_isFollowing && operation;
    if (!m_owesStep || !m_model.isCurrent() || m_model.job().isRunning()) {
        return;
    }
    const Scene& scene = *m_model.scene();
    if (m_model.follow(operation)) {
        bringIntoSight(operation);
    } else if (const BoxId folded = scene.boxOf(operation); folded && !m_isUntouched) {
        m_held = {scene.drawing.boxes[folded].node,
                  m_camera.toWidget(scene.bounds(folded).topLeft())};
    }
    m_owesStep = m_model.job().isRunning();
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
    const bool isInSight =
        area.left() >= sight.left() && area.top() >= sight.top() + margin &&
        area.bottom() <= sight.bottom() - margin &&
        std::min(area.right(), area.left() + 0.8 * sight.width()) <= sight.right();
    if (!isInSight) {
        setCamera(cameraShowing(*m_model.scene(), size(), m_camera.zoom, area));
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
    PaintOptions options{
        m_theme, {scene->run->trace.end(), true}, m_camera.visible(size()), m_camera.zoom};
    if (m_model.isCurrent()) {
        options.reading = readingOf(m_document);
        if (m_document.showsResult() && scene->summary == m_model.summary()) {
            options.measure = m_model.measure();
        }
        options.selection = m_document.selection();
        options.isLit = [this](OperationId operation) {
            return receivesSelection(m_document, operation);
        };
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

} // namespace fixscope
