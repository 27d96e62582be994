// Gives each box its row, so that the edges lead down and are as short as they can be.

#include "core/graph/layout/layered_graph.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace fixscope {
namespace {

constexpr std::int64_t edgeWeight = 64;
/// A taller frame takes more room the wider it is, so this is scaled by the root of its size.
constexpr double frameHeightWeight = 24;
/// How many times its length an edge costs for each row in which its two groups overlap.
constexpr std::int64_t stackingFactor = 10;
/// Boxes that nothing else orders wrap into rows of this many.
constexpr std::uint32_t looseBoxesInRow = 3;
/// The cases of a switch wrap too, if there are more than this.
constexpr std::uint32_t mostCasesInRow = 8;

/// Without this, boxes with no edges, or with one each to a common hub, would make one long row.
void wrapLooseBoxes(const LayeredGraph& graph, const Table<ItemId, std::uint32_t>& degrees,
                    std::vector<Separation>& wishes) {
    std::map<std::pair<ItemId, bool>, std::uint32_t> spokes;
    Table<ItemId, std::uint32_t> entering(graph.items.size());
    Table<ItemId, std::uint32_t> leaving(graph.items.size());
    for (const LayeredGraph::Edge& edge : graph.edges) {
        ++entering[edge.to];
        ++leaving[edge.from];
    }
    for (const LayeredGraph::Edge& edge : graph.edges) {
        const bool isCase =
            graph.showsBlocks && entering[edge.to] == 1 && leaving[edge.from] > mostCasesInRow;
        const bool isInward = degrees[edge.from] == 1 && edge.from == edge.fromSibling;
        const bool isOutward = (degrees[edge.to] == 1 || isCase) && edge.to == edge.toSibling;
        if (!edge.closesCycle && (isInward || isOutward)) {
            const std::uint32_t number = spokes[{isInward ? edge.to : edge.from, isInward}]++;
            wishes.push_back({graph.farSide(edge.from), LayeredGraph::nearSide(edge.to),
                              static_cast<std::int32_t>(1 + number / looseBoxesInRow)});
        }
    }
    for (const ItemId frame : graph.items.ids()) {
        std::vector<ItemId> loose;
        std::ranges::copy_if(graph.items[frame].children, std::back_inserter(loose),
                             [&](ItemId child) { return degrees[child] == 0; });
        for (std::size_t number = 0; number < loose.size(); ++number) {
            const std::uint32_t top = LayeredGraph::nearSide(loose[number]);
            wishes.push_back({top, LayeredGraph::nearSide(frame), 0, 1});
            if (number >= looseBoxesInRow) {
                wishes.push_back({graph.farSide(loose[number - looseBoxesInRow]), top, 1});
            }
        }
    }
}

} // namespace

void assignRows(LayeredGraph& graph, const std::stop_token& stop) {
    std::vector<Separation> wishes;
    for (const ItemId item : graph.items.ids()) {
        if (const ItemId frame = graph.items[item].parent) {
            wishes.push_back({LayeredGraph::nearSide(frame), LayeredGraph::nearSide(item)});
            wishes.push_back({graph.farSide(item), graph.farSide(frame)});
        }
        if (graph.isFrame(item)) {
            wishes.push_back({LayeredGraph::nearSide(item), graph.farSide(item)});
            wishes.push_back(
                {graph.farSide(item), LayeredGraph::nearSide(item), 0,
                 std::llround(frameHeightWeight * std::sqrt(graph.items[item].end - item.value))});
        }
    }
    Table<ItemId, std::uint32_t> degrees(graph.items.size());
    std::map<std::pair<ItemId, bool>, double> sharers;
    const auto sharersOf = [&](const LayeredGraph::Edge& edge) -> double& {
        return sharers[{edge.sharesTarget ? edge.to : edge.from, edge.sharesTarget}];
    };
    for (const LayeredGraph::Edge& edge : graph.edges) {
        ++degrees[edge.fromSibling];
        ++degrees[edge.toSibling];
        ++sharersOf(edge);
    }
    for (const LayeredGraph::Edge& edge : graph.edges) {
        const std::uint32_t source = graph.farSide(edge.from);
        const std::uint32_t target = LayeredGraph::nearSide(edge.to);
        // Edges that run together cost less than as many apart.
        const auto weight = 1 + std::llround(edgeWeight / std::sqrt(sharersOf(edge)));
        wishes.push_back({target, source, -1, weight});
        // Groups of operations read best one below the other, and side by side they are wide.
        if (!edge.closesCycle && !graph.showsBlocks) {
            wishes.push_back({graph.farSide(edge.fromSibling),
                              LayeredGraph::nearSide(edge.toSibling), 1, stackingFactor * weight});
        }
        wishes.push_back(edge.closesCycle ? Separation{source, target, 1, weight}
                                          : Separation{graph.farSide(edge.below), target, 1});
    }
    wrapLooseBoxes(graph, degrees, wishes);

    const std::vector<std::int32_t> rows = graph.solve(wishes, stop);
    for (const ItemId item : graph.items.ids()) {
        graph.items[item].firstRow = rows[LayeredGraph::nearSide(item)];
        graph.items[item].lastRow = rows[graph.farSide(item)];
    }
    graph.rows.resize(static_cast<std::size_t>(graph.items[LayeredGraph::root].lastRow) + 1);
}

} // namespace fixscope
