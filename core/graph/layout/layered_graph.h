#pragma once

// A drawing in the making, and the steps that make it. It is a layered layout of nested boxes:
//
// 1. Each box gets a row. Rows run across the whole picture, and a frame spans those of its boxes.
// 2. An edge that skips rows gets vertical lanes. Edges of one value, or to one block, share them.
// 3. Graphviz orders the children of each frame alone, and sifting then suits them to the outside.
// 4. Everything gets its coordinates, and the edges become wires.
//
// Wires move sideways only in the gaps between rows, so none can run through a box.

#include "core/graph/layout/drawing.h"
#include "core/graph/layout/network_simplex.h"

namespace fixscope {

using ItemId = Index<struct LayoutItemTag>;
using HopId = Index<struct HopTag>;

struct LayeredGraph {
    static constexpr ItemId root{0};

    /// What takes room in a row.
    struct Item {
        enum class Kind : std::uint8_t { Box, Frame, Lane };

        Kind kind = Kind::Lane;
        ItemId parent;
        /// For a frame, this is the size of its heading.
        Size size = {};
        /// All the boxes inside a frame come before this number.
        std::uint32_t end = 0;
        std::int32_t firstRow = 0;
        std::int32_t lastRow = 0;
        /// Once they are ordered, these go from left to right.
        std::vector<ItemId> children = {};
        Rectangle bounds = {};
        bool hasSelfLoop = false;
    };

    struct Edge {
        RouteId route;
        ItemId from;
        ItemId to;
        /// The children of the lowest frame around both ends that hold those ends.
        ItemId fromSibling;
        ItemId toSibling;
        /// Whether it closes a cycle among those siblings, so that it need not lead down.
        bool closesCycle = false;
        /// Whether it shares lanes with the other edges to its target, not those from its source.
        bool sharesTarget = false;
        bool isLabelled = false;
        /// The target must be below this item. It is the source or a frame around that.
        ItemId below = {};
        /// An edge that leads down has a hop of its own. One that leads back has a lane.
        HopId hop = {};
        ItemId backLane = {};
    };

    /// A step across the gap between two rows.
    struct Hop {
        ItemId upper;
        ItemId lower;
        /// The row above the gap.
        std::int32_t row = 0;
        /// Whether the end that its edges share is below it.
        bool sharesTarget = false;
        /// Such a hop only stands in for a wire that leaves or enters its box at the side.
        bool leadsBack = false;
        bool isLabelled = false;
        double upperX = 0;
        double lowerX = 0;
    };

    struct Row {
        double top = 0;
        double bottom = 0;
        /// The part of the gap below the row that is free of the borders of frames.
        double turnTop = 0;
        double turnBottom = 0;
    };

    /// The boxes and frames come first, with the numbers that they have in the Drawing.
    Table<ItemId, Item> items;
    std::vector<Edge> edges;
    Table<HopId, Hop> hops;
    std::vector<Row> rows;
    bool showsBlocks = false;

    bool isFrame(ItemId item) const { return items[item].kind == Item::Kind::Frame; }
    bool isLane(ItemId item) const { return items[item].kind == Item::Kind::Lane; }
    bool holds(ItemId frame, ItemId box) const {
        return frame <= box && box.value < items[frame].end;
    }

    /// The variable for an item's top or left side.
    static std::uint32_t nearSide(ItemId item) { return 2 * item.value; }
    /// Only a frame stretches, so any other item has one variable for both of its sides.
    std::uint32_t farSide(ItemId item) const { return nearSide(item) + (isFrame(item) ? 1 : 0); }
    /// Gives each side its value. The frames inside a very large one are solved alone and then
    /// moved as a whole, which keeps the time near linear.
    std::vector<std::int32_t> solve(std::span<const Separation> wishes,
                                    const std::stop_token& stop) const;
};

void assignRows(LayeredGraph& graph, const std::stop_token& stop);
void addLanes(LayeredGraph& graph);
void orderChildren(LayeredGraph& graph, Arranger& arranger, const std::stop_token& stop);
void assignCoordinates(LayeredGraph& graph, const std::stop_token& stop);
void addWires(const LayeredGraph& graph, Drawing& drawing);

} // namespace fixscope
