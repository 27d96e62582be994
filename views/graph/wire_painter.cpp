#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>

namespace fixscope {
namespace {

constexpr double arrowLength = 8;
constexpr double bendRadius = 9;
constexpr double narrowestLabel = 44;
/// A wire that stands for more arcs than this is drawn plain, whatever they are.
constexpr std::size_t arcsConsulted = 64;

QPointF pointOf(Point point) {
    return {point.x, point.y};
}

/// The point `distance` from `from` on the way to `to`, or halfway if that is nearer.
QPointF towards(QPointF from, QPointF to, double distance) {
    const double length = QLineF(from, to).length();
    return length == 0 ? from : from + (to - from) * std::min(0.5, distance / length);
}

/// The path covers only what is in sight, since stroking a long dashed line costs by its length.
QPainterPath pathOf(const Drawing::Wire& wire, const QRectF& visible) {
    const std::vector<Point>& points = wire.points;
    QPainterPath path(pointOf(points.front()));
    for (std::size_t next = 1; next < points.size(); ++next) {
        const QPointF from = path.currentPosition();
        QPointF to = pointOf(points[next]);
        const bool isLast = next + 1 == points.size();
        if (wire.leadsBack) {
            const QPointF before = towards(to, pointOf(points[next - 1]), isLast ? 0 : bendRadius);
            path.lineTo(before);
            if (!isLast) {
                path.quadTo(to, towards(to, pointOf(points[next + 1]), bendRadius));
            }
            continue;
        }
        to.ry() -= isLast && wire.isLast ? arrowLength - 1 : 0;
        if (to.y() < visible.top() || from.y() > visible.bottom()) {
            path.moveTo(to);
        } else if (from.x() == to.x()) {
            path.moveTo(from.x(), std::max(from.y(), visible.top() - arrowLength));
            path.lineTo(to.x(), std::min(to.y(), visible.bottom() + arrowLength));
            path.moveTo(to);
        } else {
            const double middle = (from.y() + to.y()) / 2;
            path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
        }
    }
    return path;
}

void paintArrow(QPainter& painter, const Drawing::Wire& wire, const QColor& colour) {
    const QPointF tip = pointOf(wire.points.back());
    const Point before = wire.points[wire.points.size() - 2];
    const QPointF back = wire.leadsBack && before.y == tip.y()
                             ? QPointF(std::copysign(arrowLength, before.x - tip.x()), 0)
                             : QPointF(0, -arrowLength);
    const QPointF across = back.transposed() * 0.55;
    const std::array corners{tip, tip + back + across, tip + back - across};
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(corners.data(), corners.size());
}

/// The label goes beside the wire's first bend, on the side that it turns away from.
void paintWireLabel(QPainter& painter, const Theme& theme, const Drawing::Wire& wire,
                    const QString& label) {
    constexpr double width = 110;
    const Point start = wire.points[std::min<std::size_t>(1, wire.points.size() - 1)];
    // A wire that leads back runs close by the side of its box, so there is room only beyond it.
    const bool turnsRight = wire.leadsBack ? start.x <= wire.points.front().x
                                           : wire.points.size() > 2 && wire.points[2].x > start.x;
    const double top = wire.leadsBack ? start.y - 12 : wire.points.front().y + 3;
    const double x = wire.leadsBack ? start.x : wire.points.front().x;
    paintLabel(painter, theme.small, theme.muted,
               {turnsRight ? x - width - 5 : x + 6, top, width, 14}, label,
               turnsRight ? Qt::AlignRight : Qt::AlignLeft);
}

/// Many labels along the bottom of one box would run into each other.
bool hasRoomForLabels(const Scene& scene, BoxId box) {
    double room = scene.bounds(box).width();
    for (const RouteId id : scene.routesAt[box]) {
        const Drawing::Route& route = scene.drawing.routes[id];
        room -= route.from == box && !route.wires.empty() ? narrowestLabel : 0;
        if (room <= 0) {
            return false;
        }
    }
    return true;
}

/// Returns no arcs if there are too many to consult.
std::vector<ArcId> arcsOf(const Drawing& drawing, const Drawing::Wire& wire) {
    std::vector<ArcId> arcs;
    for (const RouteId route : wire.routes) {
        const std::vector<ArcId>& more = drawing.routes[route].arcs;
        if (arcs.size() + more.size() > arcsConsulted) {
            return {};
        }
        arcs.insert(arcs.end(), more.begin(), more.end());
    }
    return arcs;
}

QPen penFor(const Scene& scene, const PaintOptions& options, const Drawing::Wire& wire,
            bool isSelected) {
    const Graph& graph = *scene.graph;
    const Theme& theme = options.theme;
    const Drawing::Route& route = scene.drawing.routes[wire.routes.front()];
    const std::vector<ArcId> arcs = arcsOf(scene.drawing, wire);
    const auto countWith = [&](auto Arc::* field, auto value) {
        return std::ranges::count(arcs, value, [&](ArcId arc) { return graph.arcs[arc].*field; });
    };
    const EdgeId current = options.moment > 0 && options.marksStep
                               ? scene.run->trace.anchorOf(options.moment).edge()
                               : EdgeId();
    const std::uint32_t group = arcs.empty() ? 0 : graph.arcs[arcs.front()].group;

    QPen pen(graph.showsBlocks ? theme.wire : theme.faint, 1.4, Qt::SolidLine, Qt::FlatCap);
    if (isSelected || (current && countWith(&Arc::edge, current) > 0)) {
        pen.setColor(theme.text);
        pen.setWidthF(2.4);
    } else if (!arcs.empty() && isUntaken(scene, arcs, options.moment)) {
        pen.setColor(theme.faint);
        pen.setStyle(options.zoom >= readableZoom ? Qt::DashLine : Qt::SolidLine);
    } else if (group != 0 && countWith(&Arc::group, group) == std::ssize(arcs)) {
        pen.setColor(theme.series[group % theme.series.size()]);
    } else if (scene.run->program->hasControlFlow() && route.to <= route.from) {
        // Without control flow nothing loops: a wire leads back only because of the grouping.
        pen.setColor(theme.accent.ink);
    }
    const double width = pen.widthF() + 0.8 * std::log10(static_cast<double>(route.arcs.size()));
    // Hairlines are much quicker to draw.
    pen.setWidthF(width * options.zoom < 1 ? 0 : width);
    return pen;
}

void paintLabelOf(QPainter& painter, const Scene& scene, const Theme& theme,
                  const Drawing::Wire& wire) {
    const Drawing::Route& route = scene.drawing.routes[wire.routes.front()];
    const Arc& arc = scene.graph->arcs[route.arcs.front()];
    const bool endsFolded = scene.contents[route.from].tally || scene.contents[route.to].tally;
    const bool isCounted = route.arcs.size() > 1 && endsFolded;
    if (!isCounted && (arc.label == 0 || scene.drawing.boxes[route.from].node != arc.from)) {
        return;
    }
    const QString label =
        isCounted ? "×" + grouped(route.arcs.size()) : toQt(scene.graph->labels[arc.label]);
    if (hasRoomForLabels(scene, route.from)) {
        if (wire.isFirst) {
            paintWireLabel(painter, theme, wire, label);
        }
    } else if (wire.isLast && scene.graph->showsBlocks) {
        const Point end = wire.points.back();
        paintLabel(painter, theme.small, theme.muted, {end.x + 7, end.y - 17, 110, 14}, label);
    }
}

} // namespace

bool isUntaken(const Scene& scene, std::span<const ArcId> arcs, Moment moment) {
    const History& history = scene.run->history;
    return std::ranges::all_of(arcs, [&](ArcId arc) {
        const EdgeId edge = scene.graph->arcs[arc].edge;
        const CellId cell = edge ? history.cellOf(edge) : CellId();
        return cell &&
               history.trace().state(cell, history.valueAt(cell, moment)).tone == Tone::Absent;
    });
}

void paintWires(QPainter& painter, const Scene& scene, const PaintOptions& options) {
    const Drawing& drawing = scene.drawing;
    const BoxId selected = scene.graph->showsBlocks ? BoxId() : scene.boxOf(options.selection);
    const auto touchesSelection = [&](RouteId route) {
        return drawing.routes[route].from == selected || drawing.routes[route].to == selected;
    };
    for (const Drawing::Wire& wire : drawing.wires) {
        const QRectF bounds(QPointF(wire.bounds.left, wire.bounds.top),
                            QPointF(wire.bounds.right, wire.bounds.bottom));
        if ((bounds.width() + bounds.height()) * options.zoom < 3 ||
            !options.visible.intersects(bounds.adjusted(-120, -20, 120, 20))) {
            continue;
        }
        const QPen pen = penFor(scene, options, wire,
                                selected && std::ranges::any_of(wire.routes, touchesSelection));
        painter.strokePath(pathOf(wire, options.visible), pen);
        if (wire.isLast && options.zoom >= readableZoom / 2) {
            paintArrow(painter, wire, pen.color());
        }
        if (wire.routes.size() == 1 && options.zoom >= readableZoom) {
            paintLabelOf(painter, scene, options.theme, wire);
        }
    }
}

} // namespace fixscope
