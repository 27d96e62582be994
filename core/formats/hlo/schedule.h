#pragma once

#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// How many instructions come before one in the flat schedule.
using Time = std::uint32_t;

/// The instructions that run as steps of the program, in one sequence. It is the entry in the order
/// of its text, with each loop's condition and body, each call's callee and each branch put in
/// before the instruction that runs it. What runs inside a kernel is left out.
class Schedule {
public:
    /// The times of a computation, from `first` up to but not including `end`.
    struct Span {
        Time first = 0;
        Time end = 0;
        /// The instruction that it was put in for. The entry has none.
        OperationId caller;
    };

    explicit Schedule(const Module& module);

    std::span<const OperationId> order() const { return m_order; }
    Time end() const { return static_cast<Time>(m_order.size()); }
    bool contains(OperationId operation) const { return m_times[operation] != never; }
    Time timeOf(OperationId operation) const { return m_times[operation]; }
    const Span& spanOf(FunctionId function) const { return m_spans[function]; }
    /// Whether its callees are put in before it. A computation appears only once, so of several
    /// callers this holds for the first alone.
    bool expands(OperationId caller) const { return m_expands[caller.value]; }
    /// The innermost `while` around a scheduled instruction, or none.
    OperationId loopAround(OperationId operation) const {
        return m_loops[m_module.computationOf(operation)];
    }

private:
    static constexpr Time never = UINT32_MAX;

    OperationId callerRunAt(OperationId operation) const;

    const Module& m_module;
    std::vector<OperationId> m_order;
    Table<OperationId, Time> m_times;
    Table<FunctionId, Span> m_spans;
    Table<FunctionId, OperationId> m_loops;
    std::vector<bool> m_expands;
};

} // namespace fixscope::hlo
