#include "core/analyses/hlo/memory/reads.h"

namespace fixscope::hlo_memory {

Reads::Reads(const hlo::Schedule& schedule, const hlo::Module& module, bool followsUpstream)
    : m_schedule(schedule), m_module(module), m_isUpstream(followsUpstream),
      m_lastWholeReaders(module.operations.size()), m_awaitedBy(module.functions.size()) {
    using enum hlo::Opcode;
    for (const OperationId reader : schedule.order()) {
        const hlo::Opcode opcode = module.opcode(reader);
        if (opcode == GetTupleElement || opcode == Copy || opcode == Tuple) {
            continue;
        }
        for (const OperationId operand : module.operands(reader)) {
            OperationId& last = m_lastWholeReaders[operand];
            last = last && timeOf(last) > timeOf(reader) ? last : reader;
        }
        if (opcode == AsyncDone && module.asyncCallOf(reader) != nullptr) {
            m_awaitedBy[module.calleesOf(module.asyncCallOf(reader)->start).front()] = reader;
        }
    }
    for (const FunctionId function : module.callersFirst) {
        const OperationId caller = schedule.spanOf(function).caller;
        if (caller && !m_awaitedBy[function]) {
            m_awaitedBy[function] = m_awaitedBy[module.computationOf(caller)];
        }
    }
}

hlo::Time Reads::timeOf(OperationId reader) const {
    const hlo::Opcode opcode = m_module.opcode(reader);
    const bool entersCallees = m_isUpstream || m_schedule.expands(reader);
    if (opcode == hlo::Opcode::While && entersCallees) {
        const FunctionId body = m_module.calleesOf(reader)[hlo::Module::bodySlot];
        return m_schedule.timeOf(m_module.computations[body].parameters.front());
    }
    return opcode == hlo::Opcode::Call && entersCallees ? 0 : m_schedule.timeOf(reader);
}

} // namespace fixscope::hlo_memory
