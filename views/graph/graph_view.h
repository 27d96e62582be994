#pragma once

#include "views/graph/camera.h"
#include "views/graph/graph_model.h"

#include <QWidget>

namespace fixscope {

/// Paints a scene, and turns the mouse and keys into panning, zooming, selecting and folding.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(GraphModel& model);

    GraphModel& model() const { return m_model; }
    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    void zoomBy(double factor);
    void zoomToFit();
    /// Whether stepping brings the step's operation into sight.
    void setFollowing(bool isFollowing);

    void save(std::map<std::string, std::string>& view) const;

signals:
    void cameraChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// A node that must stay where it is on the screen when the next scene comes.
    struct Held {
        NodeId node;
        QPointF corner;
    };

    /// What the view is about: the step if it is followed, or else the selection, or the result.
    OperationId subject() const;
    void takeScene(bool isContinued);
    void resetCamera();
    void follow();
    void reveal();
    void bringIntoSight(OperationId operation);
    void click(QPointF position);
    void toggleFold(BoxId box, QPointF pointer);
    void moveSelection(int direction);

    GraphModel& m_model;
    Document& m_document;
    Theme m_theme;
    Camera m_camera;
    std::optional<Camera> m_savedCamera;
    /// The program of the last scene.
    std::weak_ptr<const Program> m_program;
    bool m_isFollowing = true;
    /// Whether the camera is still where the view put it, and so may be put again.
    bool m_isUntouched = true;
    /// Whether a step came that has not been brought into sight yet.
    bool m_owesStep = false;
    std::optional<Held> m_held;
    OperationId m_awaited;
    std::optional<QPointF> m_pressed;
    bool m_isDragging = false;
    bool m_hasJustFolded = false;
};

} // namespace fixscope
