#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <array>
#include <cmath>

namespace fixscope {
namespace {

constexpr double arrowLength = 8;
constexpr double bendRadius = 9;
constexpr double plainWidth = 1.4;
constexpr double splitWidth = 3;
constexpr double heaviestWidth = 8;
constexpr double widestLabel = 110;
constexpr double widestStraightWire = 12;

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

/// A wire is wider the more arcs it stands for, and much wider the more bytes it carries.
double widthOf(const Scene& scene, const Drawing::Wire& wire) {
    double width = 0;
    for (const RouteId id : wire.routes) {
        const Drawing::Route& route = scene.drawing.routes[id];
        width = std::max({width, 0.8 * std::log10(static_cast<double>(route.arcs.size())),
                          (heaviestWidth - plainWidth) * std::sqrt(scene.annotations[id].load) /
                              (route.bytes > 0 ? 1 : 3)});
    }
    return plainWidth + width;
}

void paintArrow(QPainter& painter, const Drawing::Wire& wire, const QPen& pen) {
    const QPointF tip = pointOf(wire.points.back());
    const Point before = wire.points[wire.points.size() - 2];
    const QPointF back = wire.leadsBack && before.y == tip.y()
                             ? QPointF(std::copysign(arrowLength, before.x - tip.x()), 0)
                             : QPointF(0, -arrowLength);
    const QPointF across = back.transposed() * (0.4 + pen.widthF() / 14);
    const std::array corners{tip, tip + back + across, tip + back - across};
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(corners.data(), corners.size());
}

/// A label stands by the box that its wire leaves or enters. Where the wire turns, it goes beyond
/// the end of the turn, which is clear of the curve.
void paintWireLabel(QPainter& painter, const Scene& scene, const PaintOptions& options,
                    const Drawing::Wire& wire) {
    const Drawing::Route& route = scene.drawing.routes[wire.routes.front()];
    const QString& label = scene.annotations[wire.routes.front()].label;
    if (&scene.drawing.wires[route.wire] != &wire || route.bytes > 0 || label.isEmpty()) {
        return;
    }
    const Point start = wire.points.front();
    const Point end = wire.points.back();
    const bool turns = std::abs(end.x - start.x) > widestStraightWire;
    const bool isAtStart = wire.isFirst && (scene.graph->showsBlocks ? !turns : !wire.isLast);
    QPointF anchor(isAtStart ? start.x : end.x, isAtStart ? start.y + 10 : end.y - 9);
    bool isOnLeft =
        isAtStart ? start.x < scene.bounds(route.from).center().x() && scene.graph->showsBlocks
                  : turns && end.x < start.x;
    if (wire.leadsBack) {
        anchor = {wire.points[1].x, wire.points[1].y - 8};
        isOnLeft = anchor.x() <= start.x;
    }
    const double gap = 6 + widthOf(scene, wire) / 2;
    paintLabel(painter, options.theme.small, options.theme.muted,
               {isOnLeft ? anchor.x() - gap - widestLabel : anchor.x() + gap, anchor.y() - 7,
                widestLabel, 14},
               label, isOnLeft ? Qt::AlignRight : Qt::AlignLeft);
}

/// Bytes are written on their wire where it sets out, summed over the routes that run together.
void paintBytes(QPainter& painter, const Scene& scene, const Theme& theme,
                const Drawing::Wire& wire) {
    std::uint64_t bytes = 0;
    for (const RouteId id : wire.routes) {
        bytes += scene.drawing.routes[id].bytes;
    }
    if (bytes > 0 && wire.isFirst) {
        const Chip chip{toQt(amountText(bytes, Unit::Bytes)), Tone::Coarse};
        const QPointF middle = (pointOf(wire.points.front()) +
                                pointOf(wire.leadsBack ? wire.points[1] : wire.points.back())) /
                               2;
        paintChip(painter, theme, chip, middle - QPointF(chipWidth(theme, chip) / 2, 0));
    }
}

/// Returns no arcs if there are too many to consult.
std::vector<ArcId> arcsOf(const Drawing& drawing, const Drawing::Wire& wire) {
    std::vector<ArcId> arcs;
    for (const RouteId route : wire.routes) {
        const std::vector<ArcId>& more = drawing.routes[route].arcs;
        if (arcs.size() + more.size() >= Drawing::routesListed) {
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
    const auto& [moment, isResult, row] = options.reading;
    const std::vector<ArcId> arcs = arcsOf(scene.drawing, wire);
    const auto countWith = [&](auto Arc::* field, auto value) {
        return std::ranges::count(arcs, value, [&](ArcId arc) { return graph.arcs[arc].*field; });
    };
    const EdgeId current =
        moment > 0 && !isResult ? scene.run->trace.anchorOf(moment).edge() : EdgeId();
    const std::uint32_t group = arcs.empty() ? 0 : graph.arcs[arcs.front()].group;
    const bool splits = isResult && std::ranges::any_of(wire.routes, [&](RouteId route) {
                            return scene.annotations[route].splits;
                        });

    QPen pen(graph.showsBlocks ? theme.wire : theme.faint,
             splits ? splitWidth : widthOf(scene, wire), Qt::SolidLine, Qt::FlatCap);
    if (isSelected || (current && countWith(&Arc::edge, current) > 0)) {
        pen.setColor(theme.text);
        pen.setWidthF(std::max(2.4, pen.widthF()));
    } else if (!arcs.empty() && isUntaken(scene, arcs, moment)) {
        pen.setColor(theme.faint);
        pen.setStyle(options.zoom >= readableZoom ? Qt::DashLine : Qt::SolidLine);
    } else if (splits || std::ranges::any_of(wire.routes, [&](RouteId route) {
                   return scene.drawing.routes[route].bytes > 0;
               })) {
        pen.setColor(theme.solid(Tone::Coarse));
    } else if (group != 0 && countWith(&Arc::group, group) == std::ssize(arcs)) {
        pen.setColor(theme.series[group % theme.series.size()]);
    } else if (graph.hasControlFlow && wire.leadsBack) {
        pen.setColor(theme.accent.ink);
    }
    // Hairlines are much quicker to draw.
    pen.setWidthF(pen.widthF() * options.zoom < 1 ? 0 : pen.widthF());
    return pen;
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
    const BoxId selected = scene.graph->showsBlocks || !scene.shows(options.selection)
                               ? BoxId()
                               : scene.boxOf(options.selection);
    std::vector<bool> isSelected(drawing.wires.size());
    for (const RouteId route : selected ? scene.routesAt[selected] : std::span<const RouteId>()) {
        for (WireId id = drawing.routes[route].wire; id && !isSelected[id.value];
             id = drawing.wires[id].trunk) {
            isSelected[id.value] = true;
        }
    }
    std::vector<WireId> labelled;
    for (const WireId id : drawing.wires.ids()) {
        const Drawing::Wire& wire = drawing.wires[id];
        const QRectF bounds(QPointF(wire.bounds.left, wire.bounds.top),
                            QPointF(wire.bounds.right, wire.bounds.bottom));
        if ((bounds.width() + bounds.height()) * options.zoom < 3 ||
            !options.visible.intersects(bounds.adjusted(-120, -20, 120, 20))) {
            continue;
        }
        const QPen pen = penFor(scene, options, wire, isSelected[id.value]);
        painter.strokePath(pathOf(wire, options.visible), pen);
        if (wire.isLast && options.zoom >= readableZoom / 2) {
            paintArrow(painter, wire, pen);
        }
        if (options.zoom >= readableZoom) {
            labelled.push_back(id);
        }
    }
    for (const WireId id : labelled) {
        paintWireLabel(painter, scene, options, drawing.wires[id]);
        paintBytes(painter, scene, options.theme, drawing.wires[id]);
    }
}

} // namespace fixscope
