#pragma once

// Where to put the camera. `scale` is the theme's, and the most that anything is enlarged.

#include "views/graph/camera.h"
#include "views/graph/scene.h"

namespace fixscope {

Camera cameraFittingAll(const Scene& scene, QSizeF widget, double scale);
/// All of the scene if that can still be read, and otherwise the fullest view of its start.
Camera initialCamera(const Scene& scene, QSizeF widget, double scale);

/// The nearest camera of the same zoom that shows no more empty canvas than it must.
Camera clampedToScene(const Scene& scene, QSizeF widget, const Camera& camera);

} // namespace fixscope
