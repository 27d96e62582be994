#pragma once

#include "views/graph/scene.h"
#include "views/widgets/row.h"
#include "views/widgets/theme.h"

class QPainter;

namespace fixscope {

/// Everything about one picture of a scene that the scene itself does not say.
struct PaintOptions {
    /// The theme is at scale 1, since the painter's transform does the zooming.
    const Theme& theme;
    Moment moment = 0;
    /// Nothing outside this part of the scene is painted.
    QRectF visible;
    double zoom = 1;
    /// Whether what the step at `moment` worked on stands out.
    bool marksStep = true;
    OperationId selection = {};
    /// Operations that the selection's value reaches.
    std::function<bool(OperationId)> isLit = {};
    /// Where the rows come from, if not straight from the trace.
    std::function<Row(OperationId)> row = {};
};

/// Below this zoom, text gives way to bars.
constexpr double readableZoom = 0.42;

/// The window and the exports both paint with this.
void paintScene(QPainter& painter, const Scene& scene, const PaintOptions& options);
void paintWires(QPainter& painter, const Scene& scene, const PaintOptions& options);

/// Whether no edge among these arcs has been taken, in an analysis that follows edges.
bool isUntaken(const Scene& scene, std::span<const ArcId> arcs, Moment moment);
/// How far the first line of a box is moved right, to make room for the fold marker.
double markerIndent(const Scene& scene, BoxId box, std::size_t line);

} // namespace fixscope
