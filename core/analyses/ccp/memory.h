#pragma once

// Constant propagation's transfer functions for the variables that are followed.

#include "core/analyses/ccp/cells.h"

namespace fixscope::ccp {

class Memory {
public:
    explicit Memory(Cells& cells) : m_cells(cells), m_variables(cells.flow.variables) {}

    /// A load is what the slots that its indices pick hold, put together.
    void visitLoad(const Site& load);
    /// A slot after a store is its part of the value, what it was before, or the join of the two.
    void visitStore(const Site& version);

private:
    /// Reads a cell as a cause of the conclusion to come.
    Flat::Element read(const Site& site);
    /// Reads indices into m_indices, with none for each that varies. False if one is unknown.
    bool readIndices(const Site& site, std::span<const OperationId> indices);
    ConstantId assemble(sparse::ShapeId whole);

    Cells& m_cells;
    const sparse::Variables& m_variables;

    // Scratch space, kept between visits to save allocations.
    std::vector<CellId> m_causes;
    std::vector<std::optional<std::uint32_t>> m_indices;
    std::vector<ConstantId> m_slots;
};

} // namespace fixscope::ccp
