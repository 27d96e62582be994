#pragma once

#include "core/results/unit.h"
#include "core/solver/trace.h"

namespace fixscope {

/// Amounts that are held over stretches of a sequence, such as buffers over a schedule. A view
/// stacks them by group, and lists what is held at a cursor.
struct Chart {
    struct Item {
        /// Positions, both included.
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        std::uint64_t amount = 0;
        OperationId operation;
        CellId cell = {};
    };
    struct Group {
        std::string title;
        /// Where the groups are source lines, an operation on this one's line.
        OperationId line = {};
    };
    /// One way to stack the items.
    struct Grouping {
        /// Such as "line" or "scope".
        std::string title;
        std::vector<Group> groups;
        /// The group of each item.
        std::vector<std::uint32_t> groupOf;
    };
    /// A named stretch below the axis, such as a loop.
    struct Span {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        std::string title;
    };

    /// Such as "Memory over the schedule".
    std::string title;
    /// What an item is while it is held, to complete "… at the peak".
    std::string state = "Alive";
    Unit unit = Unit::Bytes;
    /// What runs at each position.
    std::vector<OperationId> positions;
    std::vector<Item> items;
    /// There is at least one, and the first is shown first.
    std::vector<Grouping> groupings;
    std::vector<Span> spans;
};

} // namespace fixscope
