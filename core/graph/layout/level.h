#pragma once

#include "core/graph/layout/arranger.h"
#include "core/graph/layout/geometry.h"

namespace fixscope {

/// The inside of one region: its children as plain boxes, and the wires among them.
struct Level {
    /// In place of a box: the top of the region as a source, and its bottom as a target.
    static constexpr std::uint32_t border = UINT32_MAX;

    struct End {
        std::uint32_t box = border;
        /// How far from the box's left side the wire must meet it, to go on inside.
        std::optional<double> port;
    };
    struct Wire {
        End from;
        End to;
        bool isLabelled = false;
        /// The result. A wire that leads back runs straight from point to point, round the left.
        /// Any other runs down, in an S-curve wherever x changes.
        std::vector<Point> points = {};

        bool leadsBack() const { return from.box != border && to.box <= from.box; }
    };

    std::vector<Size> sizes;
    std::vector<Wire> wires;
    /// The room for the title, above the first row.
    Size heading;

    // The result, from the region's top left corner.
    std::vector<Rectangle> boxes = {};
    /// For each box: what is inside it must be turned left to right, as its ports have been.
    std::vector<bool> isMirrored = {};
    Size size = {};
};

void layOutLevel(Level& level, Arranger& arranger);

} // namespace fixscope
