#pragma once

#include "core/analyses/framework/analysis_info.h"
#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// The cells of an analysis of HLO: one for each position, in the same order.
///
/// Facts cross calls, so the whole module is always solved. Computations that were not asked for
/// get a domain that reports nothing.
template <Lattice L>
class PositionCells {
public:
    /// `start(position)` gives a cell's first element and the rule for it.
    template <typename Start>
    PositionCells(Solver& solver, const Request& request, LatticeDomain<L>& reported,
                  LatticeDomain<L>& unreported, Start start)
        : m_module(request.program.require<Module>()) {
        solver.reserve(m_module.positions.size());
        for (const std::string& index : m_module.shapeIndices) {
            m_parts.add(solver.addPart(index));
        }
        std::vector<bool> isRequested(m_module.functions.size());
        for (const FunctionId function : request.functions) {
            isRequested[function.value] = true;
        }
        for (const PositionId position : m_module.positions.ids()) {
            const FunctionId function =
                m_module.computationOf(m_module.positions[position].operation);
            const auto [element, rule] = start(position);
            const Cell<L> cell = solver.addCell(isRequested[function.value] ? reported : unreported,
                                                anchor(position), element, *rule);
            m_first = std::min(m_first, cell.value);
        }
    }

    Cell<L> operator[](PositionId position) const { return {CellId(m_first + position.value)}; }
    Anchor anchor(PositionId position) const {
        const Position& place = m_module.positions[position];
        return {place.operation, m_parts[place.index]};
    }

private:
    const Module& m_module;
    Table<ShapeIndexId, std::uint32_t> m_parts;
    std::uint32_t m_first = CellId::nowhere;
};

} // namespace fixscope::hlo
