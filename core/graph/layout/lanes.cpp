// Gives the edges their lanes. The edges that share an end, their hub, form a tree with at most one
// lane in each frame. It stays inside the frames around the hub for as long as they last, and
// enters those around a far end as soon as they begin.

#include "core/graph/layout/layered_graph.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace fixscope {
namespace {

class LaneBuilder {
public:
    explicit LaneBuilder(LayeredGraph& graph) : m_graph(graph) {}

    void add(LayeredGraph::Edge& edge) {
        m_sharesTarget = edge.sharesTarget;
        m_hub = m_sharesTarget ? edge.to : edge.from;
        if (m_graph.items[edge.from].lastRow < m_graph.items[edge.to].firstRow) {
            addDownward(edge);
        } else {
            addBackward(edge);
        }
    }

private:
    // Levels are rows that count away from the hub: downwards from a source, upwards from a target.
    std::int32_t firstLevel(ItemId item) const {
        return m_sharesTarget ? -m_graph.items[item].lastRow : m_graph.items[item].firstRow;
    }
    std::int32_t lastLevel(ItemId item) const {
        return m_sharesTarget ? -m_graph.items[item].firstRow : m_graph.items[item].lastRow;
    }
    std::int32_t rowAt(std::int32_t level) const { return m_sharesTarget ? -level : level; }
    ItemId parentOf(ItemId item) const { return m_graph.items[item].parent; }

    /// Returns the hub's lane in a frame, stretched over two rows, and whether it is new.
    std::pair<ItemId, bool> laneIn(ItemId frame, bool leadsBack, std::int32_t one,
                                   std::int32_t other) {
        ItemId& lane = m_lanes[{m_hub, frame, m_sharesTarget, leadsBack}];
        const bool isNew = !lane;
        if (isNew) {
            lane = m_graph.items.add({LayeredGraph::Item::Kind::Lane, frame, {}, 0, one, one});
            m_graph.items[frame].children.push_back(lane);
        }
        LayeredGraph::Item& item = m_graph.items[lane];
        item.firstRow = std::min({item.firstRow, one, other});
        item.lastRow = std::max({item.lastRow, one, other});
        return {lane, isNew};
    }

    /// The frame that the hub's edges run in at a level, on their way to `goal`, and the level at
    /// which they came into that frame.
    std::pair<ItemId, std::int32_t> frameAt(std::int32_t level, ItemId goal) const {
        ItemId frame = parentOf(goal);
        while (!m_graph.holds(frame, m_hub) && firstLevel(frame) > level) {
            frame = parentOf(frame);
        }
        if (!m_graph.holds(frame, m_hub)) {
            return {frame, std::max(firstLevel(frame), lastLevel(m_hub) + 1)};
        }
        ItemId inner = m_hub;
        while (lastLevel(parentOf(inner)) < level) {
            inner = parentOf(inner);
        }
        return {parentOf(inner), lastLevel(inner) + 1};
    }

    /// Works from the far end towards the hub, until it meets that or one of its lanes.
    void addDownward(LayeredGraph::Edge& edge) {
        edge.hop = HopId(m_graph.hops.size());
        ItemId far = m_sharesTarget ? edge.from : edge.to;
        for (bool goesOn = true; goesOn;) {
            const std::int32_t level = firstLevel(far) - 1;
            ItemId near = m_hub;
            goesOn = level != lastLevel(m_hub);
            if (goesOn) {
                const auto [frame, start] = frameAt(level, far);
                std::tie(near, goesOn) = laneIn(frame, false, rowAt(start), rowAt(level));
            }
            m_graph.hops.add(m_sharesTarget ? LayeredGraph::Hop{far, near, rowAt(level) - 1, true}
                                            : LayeredGraph::Hop{near, far, level});
            far = near;
        }
        m_graph.hops[edge.hop].isLabelled = edge.isLabelled;
    }

    void addBackward(LayeredGraph::Edge& edge) {
        const std::int32_t top = m_graph.items[edge.to].firstRow;
        const std::int32_t bottom = m_graph.items[edge.from].lastRow;
        const auto [lane, isNew] = laneIn(parentOf(edge.fromSibling), true, top, bottom);
        edge.backLane = lane;
        if (isNew || !m_sharesTarget) {
            m_graph.hops.add({edge.to, lane, top, m_sharesTarget, true});
        }
        if (isNew || m_sharesTarget) {
            m_graph.hops.add({lane, edge.from, bottom - 1, m_sharesTarget, true});
        }
    }

    LayeredGraph& m_graph;
    ItemId m_hub;
    bool m_sharesTarget = false;
    std::map<std::tuple<ItemId, ItemId, bool, bool>, ItemId> m_lanes;
};

} // namespace

void addLanes(LayeredGraph& graph) {
    LaneBuilder builder(graph);
    for (LayeredGraph::Edge& edge : graph.edges) {
        builder.add(edge);
    }
}

} // namespace fixscope
