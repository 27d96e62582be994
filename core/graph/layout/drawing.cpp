#include "core/graph/layout/drawing.h"

#include "core/graph/layout/layered_graph.h"
#include "core/graph/layout/sibling_graph.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

namespace fixscope {
namespace {

/// Up to this many operands or branches of one box each keep a wire of their own.
constexpr std::uint32_t mostSeparateWires = 4;

class DrawingBuilder {
public:
    explicit DrawingBuilder(const Graph& graph) : m_graph(graph) {
        m_layers.showsBlocks = graph.showsBlocks;
    }

    Drawing run(const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
                const std::stop_token& stop) && {
        addBoxes(folds);
        addRoutes();
        addEdges();
        chooseSharedEnds();
        forEachInParallel(m_drawing.boxes.size(), [&](std::size_t index) {
            if (!stop.stop_requested()) {
                m_layers.items[ItemId(index)].size = measure(m_drawing.boxes[BoxId(index)]);
            }
        });
        const std::array<std::function<void()>, 5> steps{
            [&] { assignRows(m_layers, stop); }, [&] { addLanes(m_layers); },
            [&] { orderChildren(m_layers, arranger, stop); },
            [&] { assignCoordinates(m_layers, stop); }, [&] { finish(); }};
        for (const auto& step : steps) {
            if (stop.stop_requested()) {
                return {};
            }
            step();
        }
        return std::move(m_drawing);
    }

private:
    using Kind = LayeredGraph::Item::Kind;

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
            m_drawing.boxOf[node] = m_drawing.boxes.add({node, parent, isFrame});
            const ItemId item =
                m_layers.items.add({isFrame ? Kind::Frame : Kind::Box, ItemId(parent.value)});
            m_numbers.add(parent ? m_layers.items[parentOf(item)].children.size() : 0);
            if (parent) {
                m_layers.items[parentOf(item)].children.push_back(item);
            }
            for (ItemId around = item; around; around = parentOf(around)) {
                m_layers.items[around].end = item.value + 1;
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
            m_drawing.routes[route].bytes += arc.bytes;
        }
    }

    ItemId parentOf(ItemId item) const { return m_layers.items[item].parent; }
    const Node& nodeOf(ItemId box) const {
        return m_graph.nodes[m_drawing.boxes[BoxId(box.value)].node];
    }

    /// The outermost item around `own` that does not hold `other`.
    ItemId siblingAround(ItemId own, ItemId other) const {
        while (!m_layers.holds(parentOf(own), other)) {
            own = parentOf(own);
        }
        return own;
    }

    void addEdges() {
        std::vector<LayeredGraph::Edge> edges;
        std::map<ItemId, SiblingGraph> frames;
        for (const RouteId id : m_drawing.routes.ids()) {
            const Drawing::Route& route = m_drawing.routes[id];
            const ItemId from(route.from.value);
            const ItemId to(route.to.value);
            if (from == to) {
                m_layers.items[from].hasSelfLoop = true;
                continue;
            }
            const auto& edge =
                edges.emplace_back(id, from, to, siblingAround(from, to), siblingAround(to, from));
            const ItemId frame = parentOf(edge.fromSibling);
            frames.try_emplace(frame, m_layers.items[frame].children.size())
                .first->second.join(m_numbers[edge.fromSibling], m_numbers[edge.toSibling],
                                    route.arcs.size());
        }
        for (auto& [frame, siblings] : frames) {
            siblings.finish(!m_graph.hasControlFlow);
        }
        for (LayeredGraph::Edge& edge : edges) {
            const SiblingGraph& siblings = frames.at(parentOf(edge.fromSibling));
            const std::size_t from = m_numbers[edge.fromSibling];
            const std::size_t to = m_numbers[edge.toSibling];
            const std::vector<ArcId>& arcs = m_drawing.routes[edge.route].arcs;
            const bool isFolded = !nodeOf(edge.from).isLeafKind() || !nodeOf(edge.to).isLeafKind();
            if (!m_graph.keepsEveryArc && isFolded && m_drawing.routes[edge.route].bytes == 0 &&
                siblings.isClutter(from, to)) {
                m_drawing.omittedArcs += arcs.size();
                continue;
            }
            edge.closesCycle = siblings.leadsBack(from, to);
            edge.isLabelled = m_drawing.routes[edge.route].bytes > 0;
            // Source is read downwards, so what follows a loop is not put beside it.
            edge.below = m_graph.showsSource ? edge.fromSibling : edge.from;
            m_layers.edges.push_back(edge);
        }
    }

    /// The uses of a value run together, and so do the jumps to a block. The operands of a wide
    /// tuple and the cases of a wide switch run together instead.
    void chooseSharedEnds() {
        Table<ItemId, std::uint32_t> leaving(m_layers.items.size());
        Table<ItemId, std::uint32_t> entering(m_layers.items.size());
        for (const LayeredGraph::Edge& edge : m_layers.edges) {
            ++leaving[edge.from];
            ++entering[edge.to];
        }
        for (LayeredGraph::Edge& edge : m_layers.edges) {
            edge.isLabelled |= m_graph.showsBlocks && leaving[edge.from] > 1;
            edge.sharesTarget =
                m_graph.showsBlocks
                    ? leaving[edge.from] <= std::max(mostSeparateWires, entering[edge.to])
                    : entering[edge.to] > std::max(mostSeparateWires, leaving[edge.from]);
        }
    }

    void finish() {
        for (const BoxId box : m_drawing.boxes.ids()) {
            m_drawing.boxes[box].bounds = m_layers.items[ItemId(box.value)].bounds;
        }
        addWires(m_layers, m_drawing);
    }

    const Graph& m_graph;
    Drawing m_drawing;
    LayeredGraph m_layers;
    /// Each box's position among its siblings.
    Table<ItemId, std::size_t> m_numbers;
};

} // namespace

std::vector<WireId> Drawing::wiresOf(RouteId route) const {
    std::vector<WireId> found;
    for (WireId wire = routes[route].wire; wire; wire = wires[wire].trunk) {
        found.push_back(wire);
    }
    return found;
}

Drawing draw(const Graph& graph, const Folds& folds, const BoxMeasure& measure, Arranger& arranger,
             const std::stop_token& stop) {
    return DrawingBuilder(graph).run(folds, measure, arranger, stop);
}

} // namespace fixscope
