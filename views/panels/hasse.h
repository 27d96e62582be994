#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// A Hasse diagram of the few values of a lattice that matter to one cell.
struct Hasse {
    /// Takes the lattice's landmarks, the cell's values over the whole run, and then what its
    /// neighbours hold at the end. So the diagram stays still while the cursor moves.
    Hasse(const History& history, CellId cell, Moment moment);

    /// From the bottom up.
    std::vector<std::vector<Value>> levels;
    /// Pairs with nothing between them, the lower first.
    std::vector<std::pair<Value, Value>> covers;
};

/// The values that a cell has had up to a moment, in order. Of very many, the last few.
std::vector<Value> pathOfCell(const History& history, CellId cell, Moment moment);

} // namespace fixscope
