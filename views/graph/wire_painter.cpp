#include "views/graph/scene_painter.h"
#include "views/row_painter.h"
#include "views/text.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>

namespace fixscope {
namespace {

constexpr double arrowLength = 8;
constexpr double bendRadius = 9;
constexpr double narrowestLabel = 44;
/// A wire that stands for more arcs than this takes its look from the first of them.
constexpr std::size_t arcsConsulted = 8;

QPointF pointOf(Point point) {
    return {point.x, point.y};
}

/// The point `distance` from `from` on the way to `to`, or halfway if that is nearer.
QPointF towards(QPointF from, QPointF to, double distance) {
    const double length = QLineF(from, to).length();
    return length == 0 ? from : from + (to - from) * std::min(0.5, distance / length);
}

/// Only what is in sight, since stroking a long dashed line costs by its length.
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
    const bool isSideways = wire.leadsBack && wire.points[wire.points.size() - 2].y == tip.y();
    const QPointF back = isSideways ? QPointF(-arrowLength, 0) : QPointF(0, -arrowLength);
    const QPointF across = back.transposed() * 0.55;
    const std::array corners{tip, tip + back + across, tip + back - across};
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(corners.data(), corners.size());
}

/// Beside the wire's first bend, on the side that it turns away from.
void paintWireLabel(QPainter& painter, const Theme& theme, const Drawing::Wire& wire,
                    const QString& label) {
    constexpr double width = 110;
    const Point start = wire.points[std::min<std::size_t>(1, wire.points.size() - 1)];
    const bool turnsRight = wire.points.size() > 2 && wire.points[2].x > start.x;
    const double top = wire.leadsBack ? start.y + 2 : wire.points.front().y + 3;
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

void paintWires(QPainter& painter, const Scene& scene, const Shot& shot) {
    const Drawing& drawing = scene.drawing;
    const Graph& graph = *scene.graph;
    const Theme& theme = shot.theme;
    const Trace& trace = scene.run->trace;
    const EdgeId currentEdge =
        shot.moment == 0 || !shot.marksStep ? EdgeId() : trace.anchorOf(shot.moment).edge();
    std::set<WireId> selected;
    if (const BoxId box = scene.boxOf(shot.selection); box && !graph.showsBlocks) {
        for (const RouteId route : scene.routesAt[box]) {
            selected.insert(drawing.routes[route].wires.begin(), drawing.routes[route].wires.end());
        }
    }
    std::vector<ArcId> arcs;
    for (const WireId id : drawing.wires.ids()) {
        const Drawing::Wire& wire = drawing.wires[id];
        const QRectF bounds(QPointF(wire.bounds.left, wire.bounds.top),
                            QPointF(wire.bounds.right, wire.bounds.bottom));
        if ((bounds.width() + bounds.height()) * shot.zoom < 3 ||
            !shot.visible.intersects(bounds.adjusted(-120, -20, 120, 20))) {
            continue;
        }
        arcs.clear();
        for (std::size_t next = 0; next < wire.routes.size() && arcs.size() < arcsConsulted;
             ++next) {
            const auto& more = drawing.routes[wire.routes[next]].arcs;
            std::copy_n(more.begin(), std::min(more.size(), arcsConsulted),
                        std::back_inserter(arcs));
        }
        const Drawing::Route& route = drawing.routes[wire.routes.front()];
        const Arc& arc = graph.arcs[arcs.front()];
        const bool isCurrent = currentEdge && std::ranges::any_of(arcs, [&](ArcId other) {
                                   return graph.arcs[other].edge == currentEdge;
                               });
        const bool isFaint = isUntaken(scene, arcs, shot.moment);
        const bool isOfGroup = arc.group != 0 && std::ranges::all_of(arcs, [&](ArcId other) {
                                   return graph.arcs[other].group == arc.group;
                               });
        // Without control flow nothing loops: a wire leads back only because of how nodes are
        // grouped.
        const bool isBack =
            scene.run->program->hasControlFlow() && (wire.leadsBack || route.to <= route.from);
        QColor colour = isCurrent || selected.contains(id) ? theme.text
                        : isFaint                          ? theme.faint
                        : isOfGroup         ? theme.series[arc.group % theme.series.size()]
                        : isBack            ? theme.accent.ink
                        : graph.showsBlocks ? theme.wire
                                            : theme.faint;
        const double width = (isCurrent || selected.contains(id) ? 2.4 : 1.4) +
                             std::log10(static_cast<double>(route.arcs.size())) * 0.8;
        QPen pen(colour, width, isFaint && shot.zoom >= readableZoom ? Qt::DashLine : Qt::SolidLine,
                 Qt::FlatCap);
        // Hairlines are much quicker to draw.
        pen.setWidthF(width * shot.zoom < 1 ? 0 : width);
        painter.strokePath(pathOf(wire, shot.visible), pen);
        if (shot.zoom < readableZoom / 2) {
            continue;
        }
        if (wire.isLast) {
            paintArrow(painter, wire, colour);
        }
        const bool endsFolded = scene.contents[route.from].tally || scene.contents[route.to].tally;
        const bool hasRoom = hasRoomForLabels(scene, route.from);
        if (!hasRoom && wire.isLast && arc.label != 0 && shot.zoom >= readableZoom &&
            graph.showsBlocks) {
            const Point end = wire.points.back();
            paintLabel(painter, theme.small, theme.muted, {end.x + 7, end.y - 17, 110, 14},
                       toQt(graph.words[arc.label]));
        } else if (hasRoom && wire.isFirst && wire.routes.size() == 1 &&
                   shot.zoom >= readableZoom) {
            if (route.arcs.size() > 1 && endsFolded) {
                paintWireLabel(painter, theme, wire, "×" + grouped(route.arcs.size()));
            } else if (arc.label != 0 && drawing.boxes[route.from].node == arc.from) {
                paintWireLabel(painter, theme, wire, toQt(graph.words[arc.label]));
            }
        }
    }
}

} // namespace fixscope
