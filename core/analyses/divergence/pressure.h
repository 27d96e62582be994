#pragma once

// Register pressure as the module is written: the 32-bit scalars that are live at each operation.

#include "core/analyses/divergence/fixpoint.h"

namespace fixscope::divergence {

struct Pressure {
    struct Amount {
        std::uint64_t scalars = 0;
        /// Those of them that a whole subgroup agrees on, and that may so share a register.
        std::uint64_t uniform = 0;
    };
    /// A result, or what a variable or a member of one holds.
    struct Item {
        OperationId maker;
        std::string name;
        CellId cell;
        std::uint64_t scalars = 0;
    };

    /// Just before each operation, with the most that any chain of calls keeps for afterwards.
    /// Empty for a module so tangled that this would take quadratic time.
    Table<OperationId, Amount> before;
    /// The first operation with the most, and what is live there, the largest first.
    OperationId peak;
    std::vector<Item> liveAtPeak;
};

Pressure measurePressure(const Fixpoint& fixpoint);

} // namespace fixscope::divergence
