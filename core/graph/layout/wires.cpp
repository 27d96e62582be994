// Makes the wires: one for each hop, one for each stretch of a lane between two forks, and one for
// each edge that leads back.

#include "core/graph/layout/layered_graph.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

namespace fixscope {
namespace {

/// How far from a box a wire that leads back turns, and how far from its corner it meets it.
constexpr double turnDistance = 11;
constexpr double cornerDistance = 14;

class WireBuilder {
public:
    WireBuilder(const LayeredGraph& graph, Drawing& drawing)
        : m_graph(graph), m_drawing(drawing), m_boxesInRow(graph.rows.size()) {
        for (const LayeredGraph::Item& item : graph.items) {
            if (item.kind == LayeredGraph::Item::Kind::Box) {
                m_boxesInRow[static_cast<std::size_t>(item.firstRow)].push_back(item.bounds.left);
            }
        }
        std::ranges::for_each(m_boxesInRow, std::ranges::sort);
    }

    void run() {
        Table<HopId, WireId> wires(m_graph.hops.size());
        // A hop leaves its near end, which is towards the hub, and enters its far end.
        Table<ItemId, HopId> entries(m_graph.items.size());
        std::vector<std::tuple<ItemId, std::int32_t, HopId>> forks;
        for (const HopId id : m_graph.hops.ids()) {
            if (const LayeredGraph::Hop& hop = m_graph.hops[id]; !hop.leadsBack) {
                wires[id] = addHop(hop);
                entries[hop.sharesTarget ? hop.upper : hop.lower] = id;
                if (const ItemId near = hop.sharesTarget ? hop.lower : hop.upper;
                    m_graph.isLane(near)) {
                    forks.emplace_back(near, hop.sharesTarget ? -hop.row : hop.row, id);
                }
            }
        }
        std::ranges::sort(forks);
        ItemId lane;
        WireId trunk;
        Point reached;
        for (const auto& [near, level, id] : forks) {
            const bool isUpward = m_graph.hops[id].sharesTarget;
            if (std::exchange(lane, near) != near) {
                trunk = wires[entries[lane]];
                reached = isUpward ? pointsOf(trunk).front() : pointsOf(trunk).back();
            }
            const Point fork = isUpward ? pointsOf(wires[id]).back() : pointsOf(wires[id]).front();
            if (fork.y != reached.y) {
                trunk = add({{isUpward ? fork : reached, isUpward ? reached : fork}, trunk});
                reached = fork;
            }
            m_drawing.wires[wires[id]].trunk = trunk;
        }
        for (const LayeredGraph::Edge& edge : m_graph.edges) {
            join(edge.route, edge.hop ? wires[edge.hop] : addBackward(edge));
        }
        for (const RouteId id : m_drawing.routes.ids()) {
            if (const Drawing::Route& route = m_drawing.routes[id]; route.from == route.to) {
                const auto [left, top, right, bottom] = m_drawing.boxes[route.from].bounds;
                const double x = left - cornerDistance - 2;
                const double inset = std::min(cornerDistance, (bottom - top) / 4);
                join(id, add({{{left, bottom - inset},
                               {x, bottom - inset},
                               {x, top + inset},
                               {left, top + inset}},
                              {},
                              true,
                              true,
                              true}));
            }
        }
    }

private:
    const LayeredGraph::Row& rowAt(std::int32_t row) const {
        return m_graph.rows[static_cast<std::size_t>(row)];
    }
    const std::vector<Point>& pointsOf(WireId wire) const { return m_drawing.wires[wire].points; }

    WireId add(Drawing::Wire wire) {
        const auto [left, right] = std::ranges::minmax(wire.points, {}, &Point::x);
        const auto [top, bottom] = std::ranges::minmax(wire.points, {}, &Point::y);
        wire.bounds = {left.x, top.y, right.x, bottom.y};
        return m_drawing.wires.add(std::move(wire));
    }

    /// A wire nearer the hub has all the routes of those beyond it, so it is full when they are.
    void join(RouteId route, WireId own) {
        m_drawing.routes[route].wire = own;
        for (WireId wire = own; wire && m_drawing.wires[wire].routes.size() < Drawing::routesListed;
             wire = m_drawing.wires[wire].trunk) {
            m_drawing.wires[wire].routes.push_back(route);
        }
    }

    WireId addHop(const LayeredGraph::Hop& hop) {
        const bool isFirst = !m_graph.isLane(hop.upper);
        const bool isLast = !m_graph.isLane(hop.lower);
        const LayeredGraph::Row& row = rowAt(hop.row);
        const double start = isFirst ? m_graph.items[hop.upper].bounds.bottom : row.turnTop;
        const double end = isLast ? m_graph.items[hop.lower].bounds.top : row.turnBottom;
        std::vector<Point> points{{hop.upperX, start}};
        if (hop.upperX != hop.lowerX && start != row.turnTop) {
            points.push_back({hop.upperX, row.turnTop});
        }
        if (hop.upperX != hop.lowerX && end != row.turnBottom) {
            points.push_back({hop.lowerX, row.turnBottom});
        }
        points.push_back({hop.lowerX, end});
        return add({std::move(points), {}, false, isFirst, isLast});
    }

    /// The way from a box to a lane beside it. It leaves by the side if no box stands between them,
    /// and otherwise goes round over or under the row.
    std::vector<Point> wayToLane(ItemId id, double lane, bool isSource) const {
        const LayeredGraph::Item& item = m_graph.items[id];
        const auto [left, top, right, bottom] = item.bounds;
        const std::int32_t row = isSource ? item.lastRow : item.firstRow;
        const std::vector<double>& lefts = m_boxesInRow[static_cast<std::size_t>(row)];
        const double side = lane < left ? left : right;
        const auto between = std::ranges::lower_bound(lefts, std::min(side, lane));
        if (between == lefts.end() || *between >= std::max(side, lane)) {
            const double middle =
                m_graph.isFrame(id) ? (rowAt(row).top + rowAt(row).bottom) / 2 : (top + bottom) / 2;
            const double y = std::round(middle) + (isSource ? 4 : -4);
            return {{side, y}, {lane, y}};
        }
        const double x = side + (lane < left ? cornerDistance : -cornerDistance);
        const double y = isSource ? std::max(bottom, rowAt(row).bottom) + turnDistance / 2
                                  : std::min(top, rowAt(row).top) - turnDistance;
        return {{x, isSource ? bottom : top}, {x, y}, {lane, y}};
    }

    WireId addBackward(const LayeredGraph::Edge& edge) {
        const double lane = m_graph.items[edge.backLane].bounds.left;
        std::vector<Point> points = wayToLane(edge.from, lane, true);
        std::ranges::reverse_copy(wayToLane(edge.to, lane, false), std::back_inserter(points));
        return add({std::move(points), {}, true, true, true});
    }

    const LayeredGraph& m_graph;
    Drawing& m_drawing;
    /// The left sides of the boxes in each row, in order.
    std::vector<std::vector<double>> m_boxesInRow;
};

} // namespace

void addWires(const LayeredGraph& graph, Drawing& drawing) {
    WireBuilder(graph, drawing).run();
}

} // namespace fixscope
