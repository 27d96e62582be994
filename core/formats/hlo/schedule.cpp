#include "core/formats/hlo/schedule.h"

#include <algorithm>
#include <ranges>

namespace fixscope::hlo {

Schedule::Schedule(const Module& module)
    : m_module(module), m_times(module.operations.size(), never), m_spans(module.functions.size()),
      m_loops(module.functions.size()), m_expands(module.operations.size()) {
    // The stack has the next operation of each open computation. It starts at the header.
    std::vector<OperationId> open{module.functions[module.entryFunction()].header};
    std::vector<bool> hasOpenedCallees(module.operations.size());
    while (!open.empty()) {
        const OperationId operation = open.back();
        const FunctionId function = module.computationOf(operation);
        const OperationId caller = callerRunAt(operation);
        if (caller && !hasOpenedCallees[operation.value]) {
            hasOpenedCallees[operation.value] = true;
            const auto isPutIn = [&](FunctionId callee) { return bool(m_spans[callee].caller); };
            m_expands[caller.value] = std::ranges::none_of(module.calleesOf(caller), isPutIn);
            for (const FunctionId callee : std::views::reverse(module.calleesOf(caller))) {
                if (!isPutIn(callee)) {
                    m_spans[callee].caller = caller;
                    m_loops[callee] =
                        module.opcode(caller) == Opcode::While ? caller : m_loops[function];
                    open.push_back(module.functions[callee].header);
                }
            }
            continue;
        }
        if (module.opcode(operation) == Opcode::Header) {
            m_spans[function].first = end();
        } else {
            m_times[operation] = end();
            m_order.push_back(operation);
        }
        if (operation == module.functions[function].operations.back()) {
            m_spans[function].end = end();
            open.pop_back();
        } else {
            ++open.back().value;
        }
    }
}

/// An asynchronous computation can begin only at the stage that binds the last of its operands.
OperationId Schedule::callerRunAt(OperationId operation) const {
    using enum Opcode;
    const Opcode opcode = m_module.opcode(operation);
    if (opcode == AsyncStart || opcode == AsyncUpdate || opcode == AsyncDone) {
        const AsyncCall* call = m_module.asyncCallOf(operation);
        return call != nullptr && call->lastBinding == operation ? call->start : OperationId();
    }
    return m_module.isControlFlow(operation) ? operation : OperationId();
}

} // namespace fixscope::hlo
