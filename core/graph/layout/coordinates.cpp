// Turns rows and orders into coordinates, with the wires as near to vertical as they can be.

#include "core/graph/layout/layered_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace fixscope {
namespace {

constexpr std::int32_t framePadding = 12;
constexpr std::int32_t boxSpacing = 20;
constexpr std::int32_t laneSpacing = 8;
constexpr std::int32_t laneClearance = 16;
constexpr std::int32_t selfLoopRoom = 18;
constexpr double narrowestGap = 24;
constexpr double labelledGap = 30;
constexpr double narrowestTurn = 14;
constexpr double widestTurn = 64;
constexpr double endSpacing = 18;

constexpr std::int64_t sidewaysWeight = 8;
constexpr std::int64_t offCentreWeight = 2;
constexpr std::int64_t frameWidthWeight = 2;

using Item = LayeredGraph::Item;

std::int32_t fixedWidth(const Item& item) {
    return item.kind == Item::Kind::Box ? static_cast<std::int32_t>(item.size.width) : 0;
}

/// How far from its corners wires meet a box.
std::int32_t cornerRoom(const Item& item) {
    return item.kind == Item::Kind::Lane
               ? 0
               : std::min(36, static_cast<std::int32_t>(item.size.width) / 5);
}

/// Keeps each child of a frame inside it, and right of the earlier children that share a row.
void separateChildren(const LayeredGraph& graph, ItemId frame, std::vector<Separation>& wishes) {
    const Item& outer = graph.items[frame];
    // For each run of rows, by the first of them, the rightmost child so far.
    std::map<std::int32_t, ItemId> skyline{{outer.firstRow, ItemId()}};
    for (const ItemId child : outer.children) {
        const Item& item = graph.items[child];
        const auto split = [&](std::int32_t row) {
            return skyline.try_emplace(row, std::prev(skyline.upper_bound(row))->second).first;
        };
        const auto last = split(item.lastRow + 1);
        const auto first = split(item.firstRow);
        const std::int32_t room = item.hasSelfLoop ? selfLoopRoom : 0;
        for (auto run = first; run != last; ++run) {
            const ItemId left = run->second;
            const int lanes = (left && graph.isLane(left) ? 1 : 0) + (graph.isLane(child) ? 1 : 0);
            const std::int32_t spacing = lanes == 2   ? laneSpacing
                                         : lanes == 1 ? laneClearance
                                                      : boxSpacing;
            wishes.push_back(
                {left ? graph.farSide(left) : LayeredGraph::nearSide(frame),
                 LayeredGraph::nearSide(child),
                 room + (left ? fixedWidth(graph.items[left]) + spacing : framePadding)});
        }
        skyline.erase(std::next(first), last);
        first->second = child;
    }
    for (const auto& [row, child] : skyline) {
        if (child) {
            wishes.push_back({graph.farSide(child), graph.farSide(frame),
                              fixedWidth(graph.items[child]) + framePadding});
        }
    }
    const std::uint32_t left = LayeredGraph::nearSide(frame);
    wishes.push_back({left, graph.farSide(frame), static_cast<std::int32_t>(outer.size.width)});
    wishes.push_back({graph.farSide(frame), left, 0, frameWidthWeight});
}

void assignColumns(LayeredGraph& graph, const std::stop_token& stop) {
    std::vector<Separation> wishes;
    for (const ItemId item : graph.items.ids()) {
        if (graph.isFrame(item)) {
            separateChildren(graph, item, wishes);
        }
    }
    for (const LayeredGraph::Hop& hop : graph.hops) {
        for (const auto& [one, other] : {std::pair(hop.upper, hop.lower), {hop.lower, hop.upper}}) {
            const Item& first = graph.items[one];
            const Item& second = graph.items[other];
            // A wire can be vertical wherever its two ends overlap.
            wishes.push_back({LayeredGraph::nearSide(one), graph.farSide(other),
                              cornerRoom(first) + cornerRoom(second) - fixedWidth(second),
                              sidewaysWeight});
            if (first.kind == Item::Kind::Box && second.kind == Item::Kind::Box) {
                wishes.push_back({LayeredGraph::nearSide(one), LayeredGraph::nearSide(other),
                                  fixedWidth(first) / 2 - fixedWidth(second) / 2, offCentreWeight});
            } else if (graph.isFrame(one)) {
                // A frame must not stretch to meet its own wire, but come in line with the other
                // end.
                wishes.push_back({graph.farSide(one), LayeredGraph::nearSide(one), 0,
                                  sidewaysWeight + offCentreWeight});
                wishes.push_back({LayeredGraph::nearSide(one), LayeredGraph::nearSide(other), 0,
                                  offCentreWeight});
                wishes.push_back({graph.farSide(other), graph.farSide(one), fixedWidth(second),
                                  offCentreWeight});
            }
        }
    }
    const std::vector<std::int32_t> xs = graph.solve(wishes, stop);
    for (const ItemId id : graph.items.ids()) {
        Item& item = graph.items[id];
        item.bounds.left = xs[LayeredGraph::nearSide(id)];
        item.bounds.right = xs[graph.farSide(id)] + fixedWidth(item);
    }
}

/// Places the ends of hops along the bottoms or the tops of their boxes, each as near as it can be
/// to its other end.
void spreadEnds(LayeredGraph& graph, bool isBottom) {
    std::vector<std::tuple<ItemId, double, HopId>> ends;
    for (const HopId id : graph.hops.ids()) {
        const LayeredGraph::Hop& hop = graph.hops[id];
        if (!hop.leadsBack) {
            ends.emplace_back(isBottom ? hop.upper : hop.lower, isBottom ? hop.lowerX : hop.upperX,
                              id);
        }
    }
    std::ranges::sort(ends);
    for (auto first = ends.begin(); first != ends.end();) {
        const ItemId box = std::get<ItemId>(*first);
        const auto last = std::find_if(
            first, ends.end(), [&](const auto& end) { return std::get<ItemId>(end) != box; });
        const double left = graph.items[box].bounds.left + cornerRoom(graph.items[box]);
        const double right = graph.items[box].bounds.right - cornerRoom(graph.items[box]);
        const double spacing =
            std::min(endSpacing, (right - left) / static_cast<double>(last - first));
        for (double least = left; first != last; ++first) {
            const double most = right - spacing * static_cast<double>(last - first - 1);
            const double x = std::min(std::max(std::get<double>(*first), least), most);
            LayeredGraph::Hop& hop = graph.hops[std::get<HopId>(*first)];
            (isBottom ? hop.upperX : hop.lowerX) = std::round(x);
            least = x + spacing;
        }
    }
}

void placeEnds(LayeredGraph& graph) {
    for (const HopId id : graph.hops.ids()) {
        LayeredGraph::Hop& hop = graph.hops[id];
        const Rectangle& upper = graph.items[hop.upper].bounds;
        const Rectangle& lower = graph.items[hop.lower].bounds;
        const double between =
            (std::max(upper.left, lower.left) + std::min(upper.right, lower.right)) / 2;
        const double room = cornerRoom(graph.items[hop.lower]);
        hop.lowerX = std::clamp(between, lower.left + room, lower.right - room);
    }
    spreadEnds(graph, true);
    spreadEnds(graph, false);
}

/// A gap holds the bottoms of the frames that end above it, the turns of the wires, and the
/// headings of the frames that start below it. Meanwhile `bounds` holds how far a frame reaches
/// beyond its rows.
void assignHeights(LayeredGraph& graph) {
    struct Needs {
        double heading = 0;
        double height = 0;
        double footing = 0;
        double turn = narrowestTurn;
        double gap = narrowestGap;
    };
    std::vector<Needs> needs(graph.rows.size());
    const auto needsOf = [&](std::int32_t row) -> Needs& {
        return needs[static_cast<std::size_t>(row)];
    };
    for (std::uint32_t index = graph.items[LayeredGraph::root].end; index-- > 0;) {
        Item& item = graph.items[ItemId(index)];
        if (item.kind == Item::Kind::Box) {
            needsOf(item.firstRow).height =
                std::max(needsOf(item.firstRow).height, item.size.height);
            continue;
        }
        item.bounds.top += item.size.height;
        item.bounds.bottom += framePadding;
        needsOf(item.firstRow).heading = std::max(needsOf(item.firstRow).heading, item.bounds.top);
        needsOf(item.lastRow).footing = std::max(needsOf(item.lastRow).footing, item.bounds.bottom);
        if (item.parent) {
            Item& outer = graph.items[item.parent];
            outer.bounds.top =
                std::max(outer.bounds.top, outer.firstRow == item.firstRow ? item.bounds.top : 0);
            outer.bounds.bottom = std::max(outer.bounds.bottom,
                                           outer.lastRow == item.lastRow ? item.bounds.bottom : 0);
        }
    }
    for (const LayeredGraph::Hop& hop : graph.hops) {
        if (!hop.leadsBack) {
            Needs& need = needsOf(hop.row);
            const double sideways = std::abs(hop.upperX - hop.lowerX);
            need.turn =
                std::max(need.turn, std::round(std::min(widestTurn, 2 * std::sqrt(sideways))));
            need.gap = std::max(need.gap, hop.isLabelled ? labelledGap : 0);
        }
    }
    double y = 0;
    for (std::size_t row = 0; row < needs.size(); ++row) {
        const Needs& need = needs[row];
        const double nextHeading = row + 1 < needs.size() ? needs[row + 1].heading : 0;
        const double top = y + need.heading;
        const double turnTop = top + need.height + need.footing;
        y = turnTop + std::max(need.turn, need.gap - need.footing - nextHeading);
        graph.rows[row] = {top, top + need.height, turnTop, y};
    }
    // A box that is lower than its row sinks to the bottom of it if that shortens its wires.
    Table<ItemId, int> pull(graph.items.size());
    for (const LayeredGraph::Hop& hop : graph.hops) {
        ++pull[hop.upper];
        --pull[hop.lower];
    }
    for (const ItemId id : graph.items.ids()) {
        Item& item = graph.items[id];
        item.bounds.top = graph.rows[static_cast<std::size_t>(item.firstRow)].top - item.bounds.top;
        if (item.kind == Item::Kind::Box && pull[id] > 0) {
            item.bounds.top =
                graph.rows[static_cast<std::size_t>(item.firstRow)].bottom - item.size.height;
        }
        item.bounds.bottom =
            item.kind == Item::Kind::Box
                ? item.bounds.top + item.size.height
                : graph.rows[static_cast<std::size_t>(item.lastRow)].bottom + item.bounds.bottom;
    }
}

} // namespace

void assignCoordinates(LayeredGraph& graph, const std::stop_token& stop) {
    assignColumns(graph, stop);
    if (!stop.stop_requested()) {
        placeEnds(graph);
        assignHeights(graph);
    }
}

} // namespace fixscope
