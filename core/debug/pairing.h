#pragma once

#include "core/debug/history.h"

#include <array>

namespace fixscope {

enum class Side : std::uint8_t { Left, Right };

constexpr Side opposite(Side side) {
    return side == Side::Left ? Side::Right : Side::Left;
}

/// One thing for each of two runs.
template <typename Item>
struct Both {
    Item left = {};
    Item right = {};

    Item& operator[](Side side) { return side == Side::Left ? left : right; }
    const Item& operator[](Side side) const { return side == Side::Left ? left : right; }
};

/// Which operations and cells of two runs stand for each other. Two modules are paired by names,
/// or if they have no control flow, by structure first.
class Pairing {
public:
    Pairing(const History& left, const History& right);

    /// These take something of the run on `side`, and give none where the other has no such thing.
    OperationId counterpart(Side side, OperationId operation) const {
        return m_operations[side][operation];
    }
    CellId counterpart(Side side, CellId cell) const { return m_cells[side][cell]; }

private:
    void pair(OperationId left, OperationId right);
    void pairOperations(const Program& left, const Program& right);
    void pairCells(const History& left, const History& right);

    Both<Table<OperationId, OperationId>> m_operations;
    Both<Table<CellId, CellId>> m_cells;
};

} // namespace fixscope
