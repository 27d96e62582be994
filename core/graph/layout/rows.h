#pragma once

#include "core/graph/layout/level.h"

namespace fixscope {

/// A level's boxes in rows, with a lane for each wire in every row that it passes.
struct Rows {
    struct Slot {
        std::uint32_t row = 0;
        double width = 0;
        double middle = 0;
    };

    /// The first slots are the boxes. The rest are lanes.
    std::vector<Slot> slots;
    /// For each wire, its slots from the top down. Empty for one that leads back.
    std::vector<std::vector<std::uint32_t>> paths;
    std::uint32_t count = 0;
};

/// Graphviz decides the rows and the order within them. It knows nothing of ports or of parallel
/// wires, so what it answers is then shifted to suit them, and boxes are mirrored to suit it.
Rows placeInRows(Level& level, Arranger& arranger);

} // namespace fixscope
