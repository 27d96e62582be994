#pragma once

#include "core/analyses/hlo/values.h"
#include "core/formats/hlo/schedule.h"

namespace fixscope::hlo_memory {

using hlo::Opcode;
using hlo::PositionId;
using hlo::Time;
using ValueId = Index<struct MemoryValueTag>;

/// The values that dataflow finds in the schedule, numbered in the order in which they are made.
class ValueTable {
public:
    /// Runs dataflow, as the first phases of the solver's trace.
    ValueTable(Solver& solver, const Request& request);

    const hlo::Module& module;
    const hlo::Schedule schedule;

    IndexRange<ValueId> ids() const { return m_positions.ids(); }
    PositionId positionOf(ValueId value) const { return m_positions[value]; }
    OperationId makerOf(ValueId value) const {
        return module.positions[m_positions[value]].operation;
    }
    const hlo::Shape& shapeOf(ValueId value) const { return module.shapeOf(m_positions[value]); }
    /// The value that a position defines, or none.
    ValueId madeAt(PositionId position) const { return m_made[position]; }
    /// The values that a position may hold. As a rule there is exactly one.
    std::span<const ValueId> at(PositionId position) const { return m_held[position]; }
    /// The first of those, or none. The position may be none too.
    ValueId firstAt(PositionId position) const {
        return !position || at(position).empty() ? ValueId() : at(position).front();
    }
    const hlo_dataflow::ValueCells& dataflow() const { return *m_dataflow; }

    /// Whether it is a parameter of the entry.
    bool isArgument(ValueId value) const;
    bool isConstant(ValueId value) const {
        return module.opcode(makerOf(value)) == Opcode::Constant;
    }
    /// Whether the caller has given up an argument, so that the program may overwrite it.
    bool isDonated(ValueId value) const { return m_isDonated[value.value]; }
    bool isReadOnly(ValueId value) const {
        return isConstant(value) || (isArgument(value) && !isDonated(value));
    }

private:
    std::shared_ptr<const hlo_dataflow::ValueCells> m_dataflow;
    FunctionId m_entry;
    Table<ValueId, PositionId> m_positions;
    Table<PositionId, ValueId> m_made;
    Lists<PositionId, ValueId> m_held;
    std::vector<bool> m_isDonated;
};

} // namespace fixscope::hlo_memory
