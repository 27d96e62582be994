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
        std::vector<WireId> wires = {};
    };
    /// The part of one or more routes that lies directly in one region.
    struct Wire {
        /// As in Level::Wire, though in a mirrored region a wire leads back round the right.
        std::vector<Point> points;
        bool leadsBack = false;
        /// Whether it touches the real ends of its routes, or goes on through a port.
        bool isFirst = false;
        bool isLast = false;
        std::vector<RouteId> routes;
        Rectangle bounds = {};
    };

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

/// Lays out each open region alone, innermost first, and places it in its parent as one box. The
/// result is unfinished if a stop is requested.
Drawing draw(const Graph& graph, const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
             const std::stop_token& stop = {});

} // namespace fixscope
