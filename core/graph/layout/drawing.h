#pragma once

#include "core/graph/folds.h"
#include "core/graph/layout/geometry.h"

#include <functional>
#include <stop_token>

namespace fixscope {

class Arranger;

using BoxId = Index<struct BoxTag>;
using RouteId = Index<struct RouteTag>;
using WireId = Index<struct WireTag>;

/// Where everything goes, for one graph with certain regions open.
struct Drawing {
    struct Box {
        NodeId node;
        BoxId parent;
        /// Whether it is an open region, with other boxes inside.
        bool isFrame = false;
        Rectangle bounds = {};
    };
    /// All the arcs from one visible box to another.
    struct Route {
        BoxId from;
        BoxId to;
        std::vector<ArcId> arcs = {};
        /// The one wire that it shares with no other route. A route that is omitted has none.
        WireId wire = {};
        /// The sum of the bytes of its arcs.
        std::uint64_t bytes = 0;
    };
    /// A part of one or more routes. The routes that share an end form a tree of wires.
    struct Wire {
        /// A wire that leads back runs straight from point to point. Any other runs down, in an
        /// S-curve wherever x changes.
        std::vector<Point> points;
        /// The next wire towards the shared end, if there is one.
        WireId trunk = {};
        bool leadsBack = false;
        /// Whether it touches the source of its routes, and whether it touches their target.
        bool isFirst = false;
        bool isLast = false;
        /// The routes that run along it, up to `routesListed` of them.
        std::vector<RouteId> routes = {};
        Rectangle bounds = {};
    };

    static constexpr std::size_t routesListed = 32;

    std::vector<WireId> wiresOf(RouteId route) const;

    /// A frame comes before what is in it. The first is the whole graph.
    Table<BoxId, Box> boxes;
    Table<RouteId, Route> routes;
    Table<WireId, Wire> wires;
    /// Each node's box, or that of the folded region that hides it.
    Table<NodeId, BoxId> boxOf;
    /// Where a region's children are joined by far more routes than a person can follow, those
    /// that touch a folded region and that a longer way round implies, or that lead back, have no
    /// wires. This many arcs are not drawn for that reason.
    std::size_t omittedArcs = 0;
};

/// The size of a box or, for a frame, of its heading. It is called on several threads at once.
using BoxMeasure = std::function<Size(const Drawing::Box& box)>;

/// core/graph/layout/layered_graph.h describes the method. After a stop the drawing is empty.
Drawing draw(const Graph& graph, const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
             const std::stop_token& stop = {});

} // namespace fixscope
