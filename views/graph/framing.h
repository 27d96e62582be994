#pragma once

// Where to put the camera. `scale` is the theme's: the zoom at which the graph's text is the size
// of the listing's, and the most that anything is enlarged.

#include "views/graph/camera.h"
#include "views/graph/scene.h"

namespace fixscope {

Camera cameraFittingAll(const Scene& scene, QSizeF widget, double scale);
/// Of the cameras at this zoom that show `area`, the one that shows the most of the boxes near it.
Camera cameraShowing(const Scene& scene, QSizeF widget, double zoom, const QRectF& area);
/// Shows all of the scene if that fits. Otherwise it shows `subject` at the size of the listing or,
/// if the graph lacks that, its start.
Camera initialCamera(const Scene& scene, QSizeF widget, double scale, OperationId subject);

/// The nearest camera of the same zoom that shows no more empty canvas than it must.
Camera clampedToScene(const Scene& scene, QSizeF widget, const Camera& camera);

} // namespace fixscope
