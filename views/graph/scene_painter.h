#pragma once

#include "views/graph/line_rows.h"
#include "views/widgets/theme.h"

#include <optional>

class QPainter;

namespace fixscope {

/// Everything about one picture of a scene that the scene itself does not say.
struct PaintOptions {
    /// The theme is at scale 1, since the painter's transform does the zooming.
    const Theme& theme;
    Reading reading;
    /// Nothing outside this part of the scene is painted.
    QRectF visible;
    double zoom = 1;
    /// The position in the summary of the measure that colours the boxes. Without one, operations
    /// have the colour of their category.
    std::optional<std::size_t> measure = {};
    OperationId selection = {};
    /// Whether the selection's value reaches an operation.
    std::function<bool(OperationId)> isLit = {};
};

/// Below this zoom, text gives way to bars.
constexpr double readableZoom = 0.42;

/// The window and the exports both paint with this.
void paintScene(QPainter& painter, const Scene& scene, const PaintOptions& options);
void paintWires(QPainter& painter, const Scene& scene, const PaintOptions& options);
void paintLines(QPainter& painter, const Scene& scene, const PaintOptions& options, BoxId box);

/// The operation that stands out: that of the step or, in the result, what Why explains.
OperationId markedOperation(const Scene& scene, const PaintOptions& options);
/// The first measure that can colour a graph, if the summary has one.
std::optional<std::size_t> firstColourMeasure(const Summary& summary);
/// What a step works on, as a graph shows it: for an edge, that is the block which it enters.
OperationId operationOfStep(const Run& run, Moment step);
/// Whether no edge among these arcs has been taken, in an analysis that follows edges.
bool isUntaken(const Scene& scene, std::span<const ArcId> arcs, Moment moment);

/// How far the first line of a box is moved right, to make room for the fold marker.
double markerIndent(const Scene& scene, BoxId box, std::size_t line);

} // namespace fixscope
