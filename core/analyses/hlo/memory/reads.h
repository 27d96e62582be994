#pragma once

#include "core/formats/hlo/schedule.h"

namespace fixscope::hlo_memory {

/// When the instructions of a schedule are done with what they use.
class Reads {
public:
    Reads(const hlo::Schedule& schedule, const hlo::Module& module, bool followsUpstream);

    /// A loop and a call come after their callees in the schedule, but are done with their operands
    /// sooner. A loop has read its operand once the body has its parameter, and for a call only the
    /// reads inside count.
    hlo::Time timeOf(OperationId reader) const;
    /// Whether to count the elements of an operand as read, besides the tuple itself. Of the
    /// readers that do read them only the last matters, so a wide tuple is gone through once.
    bool readsAllOf(OperationId reader, OperationId operand) const {
        return m_lastWholeReaders[operand] == reader;
    }
    /// For a computation that runs asynchronously, the instruction that waits for it.
    OperationId awaitedBy(FunctionId function) const { return m_awaitedBy[function]; }

private:
    const hlo::Schedule& m_schedule;
    const hlo::Module& m_module;
    bool m_isUpstream;
    Table<OperationId, OperationId> m_lastWholeReaders;
    Table<FunctionId, OperationId> m_awaitedBy;
};

} // namespace fixscope::hlo_memory
