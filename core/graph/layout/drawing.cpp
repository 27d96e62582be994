#include "core/graph/layout/drawing.h"

#include "core/graph/layout/level.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <bitset>
#include <unordered_map>

namespace fixscope {
namespace {

/// Which children of one frame are joined, by their numbers. No region has more than 64.
class TransitiveReduction {
public:
    void join(std::uint32_t from, std::uint32_t to) {
        m_next.resize(std::max<std::size_t>({m_next.size(), from + 1, to + 1}));
        m_next[from].set(to);
    }

    /// Whether the frame is dense, and this pair adds little to the picture.
    bool isClutter(std::uint32_t from, std::uint32_t to) {
        if (m_implied.empty()) {
            reduce();
        }
        return m_pairs > 2 * m_next.size() && (to < from || m_implied[from].test(to));
    }

private:
    using Children = std::bitset<64>;

    void reduce() {
        m_implied.resize(m_next.size());
        std::vector<Children> reached(m_next.size());
        for (std::size_t from = m_next.size(); from-- > 0;) {
            m_pairs += m_next[from].count();
            for (std::size_t to = from + 1; to < m_next.size(); ++to) {
                if (m_next[from].test(to)) {
                    m_implied[from] |= reached[to];
                    reached[from].set(to) |= reached[to];
                }
            }
        }
    }

    std::vector<Children> m_next;
    std::vector<Children> m_implied;
    std::size_t m_pairs = 0;
};

class DrawingBuilder {
public:
    explicit DrawingBuilder(const Graph& graph) : m_graph(graph) {}

    Drawing run(const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
                const std::stop_token& stop) && {
        addBoxes(folds);
        addRoutes();
        for (const RouteId route : routesToDraw()) {
            addWires(route);
        }
        forEachInParallel(m_places.size(), [&](std::size_t index) {
            if (const BoxId box(index); !stop.stop_requested()) {
                m_places[box].size = measure(m_drawing.boxes[box]);
            }
        });
        for (const std::vector<BoxId>& frames : framesFromTheInsideOut()) {
            forEachInParallel(frames.size(), [&](std::size_t index) {
                if (!stop.stop_requested()) {
                    layOutFrame(frames[index], arranger);
                }
            });
        }
        if (stop.stop_requested()) {
            return {};
        }
        makeAbsolute();
        return std::move(m_drawing);
    }

private:
    struct Place {
        std::uint32_t depth = 0;
        /// Its position among its parent's children.
        std::uint32_t number = Level::border;
        Size size = {};
        /// At first against its parent, and in the end against the page.
        bool isMirrored = false;
        std::vector<BoxId> children = {};
        std::vector<WireId> wires = {};
    };
    /// A wire's end: a child of its frame, and the wire inside that child which it joins.
    struct Junction {
        BoxId box;
        WireId inner;
    };
    struct Span {
        Junction from;
        Junction to;
    };

    void addBoxes(const Folds& folds) {
        m_drawing.boxOf = Table<NodeId, BoxId>(m_graph.nodes.size());
        for (const NodeId node : m_graph.nodes.ids()) {
            const NodeId region = m_graph.nodes[node].parent;
            const BoxId parent = region ? m_drawing.boxOf[region] : BoxId();
            if (parent && !m_drawing.boxes[parent].isFrame) {
                m_drawing.boxOf[node] = parent;
                continue;
            }
            const bool isFrame = !parent || (folds.isOpen(node) && m_graph.isRegion(node));
            const BoxId box = m_drawing.boxes.add({node, parent, isFrame});
            m_drawing.boxOf[node] = box;
            m_places.add({});
            if (parent) {
                m_places[box] = {m_places[parent].depth + 1,
                                 static_cast<std::uint32_t>(m_places[parent].children.size())};
                m_places[parent].children.push_back(box);
            }
        }
    }

    void addRoutes() {
        std::unordered_map<std::uint64_t, RouteId> routes;
        for (const ArcId id : m_graph.arcs.ids()) {
            const Arc& arc = m_graph.arcs[id];
            const BoxId from = m_drawing.boxOf[arc.from];
            const BoxId to = m_drawing.boxOf[arc.to];
            const NodeId source = m_drawing.boxes[from].node;
            const NodeId target = m_drawing.boxes[to].node;
            const bool isInside = m_graph.subtree(source).contains(target) ||
                                  m_graph.subtree(target).contains(source);
            if (isInside && (arc.from != arc.to || source != arc.from)) {
                continue;
            }
            RouteId& route = routes[std::uint64_t{from.value} << 32U | to.value];
            route = route ? route : m_drawing.routes.add({from, to});
            m_drawing.routes[route].arcs.push_back(id);
        }
    }

    /// The children of the lowest frame around both ends of a route that hold those ends.
    std::pair<BoxId, BoxId> siblingsOf(const Drawing::Route& route) const {
        BoxId from = route.from;
        BoxId to = route.to;
        while (parentOf(from) != parentOf(to)) {
            BoxId& deeper = m_places[from].depth >= m_places[to].depth ? from : to;
            deeper = parentOf(deeper);
        }
        return {from, to};
    }

    std::vector<RouteId> routesToDraw() {

        std::map<BoxId, TransitiveReduction> reductions;
        for (const Drawing::Route& route : m_drawing.routes) {
            const auto [from, to] = siblingsOf(route);
            reductions[parentOf(from)].join(m_places[from].number, m_places[to].number);
        }
        const auto isFolded = [&](BoxId box) {
            return !m_graph.nodes[m_drawing.boxes[box].node].isLeafKind();
        };
        std::vector<RouteId> drawn;
        for (const RouteId id : m_drawing.routes.ids()) {
            const Drawing::Route& route = m_drawing.routes[id];
            const auto [from, to] = siblingsOf(route);
            if (!m_graph.keepsEveryArc && (isFolded(route.from) || isFolded(route.to)) &&
                reductions[parentOf(from)].isClutter(m_places[from].number, m_places[to].number)) {
                m_drawing.omittedArcs += route.arcs.size();
            } else {
                drawn.push_back(id);
            }
        }
        return drawn;
    }

    /// Climbs from both ends to the frame that they share, through a port in each frame on the
    /// way. Routes that share an end share its ports, unless they are different branches.
    void addWires(RouteId id) {
        const Drawing::Route& route = m_drawing.routes[id];
        const EdgeId branch = m_graph.arcs[route.arcs.front()].edge;
        Junction from{route.from, {}};
        Junction to{route.to, {}};
        while (parentOf(from.box) != parentOf(to.box)) {
            const bool leaves = m_places[from.box].depth >= m_places[to.box].depth;
            Junction& end = leaves ? from : to;
            const BoxId frame = parentOf(end.box);
            WireId& port = leaves ? m_ports[{frame, route.from, {}, branch}]
                                  : m_ports[{frame, {}, route.to, {}}];
            if (!port) {
                port = addWire(frame, leaves ? Span{from, {}} : Span{{}, to});
            }
            join(id, port);
            end = {frame, port};
        }
        join(id, addWire(parentOf(from.box), {from, to}));
    }

    BoxId parentOf(BoxId box) const { return m_drawing.boxes[box].parent; }

    WireId addWire(BoxId frame, const Span& span) {
        m_places[frame].wires.push_back(m_spans.add(span));
        return m_drawing.wires.add(
            {{}, false, span.from.box && !span.from.inner, span.to.box && !span.to.inner, {}});
    }

    void join(RouteId route, WireId wire) {
        m_drawing.routes[route].wires.push_back(wire);
        m_drawing.wires[wire].routes.push_back(route);
    }

    /// The frames of one depth need nothing of each other.
    std::vector<std::vector<BoxId>> framesFromTheInsideOut() const {
        std::vector<std::vector<BoxId>> byDepth;
        for (const BoxId box : m_drawing.boxes.ids()) {
            if (m_drawing.boxes[box].isFrame) {
                byDepth.resize(std::max<std::size_t>(byDepth.size(), m_places[box].depth + 1));
                byDepth[m_places[box].depth].push_back(box);
            }
        }
        std::ranges::reverse(byDepth);
        return byDepth;
    }

    void layOutFrame(BoxId frame, Arranger& arranger) {
        Place& place = m_places[frame];
        Level level{{}, {}, place.size};
        for (const BoxId child : place.children) {
            level.sizes.push_back(m_places[child].size);
        }
        const auto endAt = [&](const Junction& junction, bool isSource) {
            Level::End end{junction.box ? m_places[junction.box].number : Level::border, {}};
            if (junction.inner) {
                const auto& points = m_drawing.wires[junction.inner].points;
                end.port = (isSource ? points.back() : points.front()).x;
            }
            return end;
        };
        for (const WireId id : place.wires) {
            const Drawing::Wire& wire = m_drawing.wires[id];
            const ArcId arc = m_drawing.routes[wire.routes.front()].arcs.front();
            level.wires.push_back({endAt(m_spans[id].from, true), endAt(m_spans[id].to, false),
                                   wire.isFirst && m_graph.arcs[arc].label != 0});
        }
        layOutLevel(level, arranger);
        place.size = level.size;
        for (std::size_t child = 0; child < place.children.size(); ++child) {
            m_drawing.boxes[place.children[child]].bounds = level.boxes[child];
            m_places[place.children[child]].isMirrored = level.isMirrored[child];
        }
        for (std::size_t number = 0; number < place.wires.size(); ++number) {
            Drawing::Wire& wire = m_drawing.wires[place.wires[number]];
            wire.leadsBack = level.wires[number].leadsBack();
            wire.points = std::move(level.wires[number].points);
        }
    }

    void makeAbsolute() {
        const Size whole = m_places[BoxId(0)].size;
        m_drawing.boxes[BoxId(0)].bounds = {0, 0, whole.width, whole.height};
        for (const BoxId frame : m_drawing.boxes.ids()) {
            const Rectangle outer = m_drawing.boxes[frame].bounds;
            const bool isMirrored = m_places[frame].isMirrored;
            const auto onPage = [&](Point point) {
                return Point{isMirrored ? outer.right - point.x : outer.left + point.x,
                             outer.top + point.y};
            };
            for (const BoxId child : m_places[frame].children) {
                Rectangle& bounds = m_drawing.boxes[child].bounds;
                const Point first = onPage({bounds.left, bounds.top});
                const Point last = onPage({bounds.right, bounds.bottom});
                bounds = {std::min(first.x, last.x), first.y, std::max(first.x, last.x), last.y};
                m_places[child].isMirrored ^= isMirrored;
            }
            for (const WireId id : m_places[frame].wires) {
                Drawing::Wire& wire = m_drawing.wires[id];
                for (Point& point : wire.points) {
                    point = onPage(point);
                }
                const auto [left, right] = std::ranges::minmax(wire.points, {}, &Point::x);
                const auto [top, bottom] = std::ranges::minmax(wire.points, {}, &Point::y);
                wire.bounds = {left.x, top.y, right.x, bottom.y};
            }
        }
    }

    const Graph& m_graph;
    Drawing m_drawing;
    Table<BoxId, Place> m_places;
    Table<WireId, Span> m_spans;
    /// By frame, source, target and branch.
    std::map<std::tuple<BoxId, BoxId, BoxId, EdgeId>, WireId> m_ports;
};

} // namespace

Drawing draw(const Graph& graph, const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
             const std::stop_token& stop) {
    return DrawingBuilder(graph).run(folds, measure, arranger, stop);
}

} // namespace fixscope
