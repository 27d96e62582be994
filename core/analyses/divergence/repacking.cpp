#include "core/analyses/divergence/repacking.h"

#include "core/cfg/phi_placement.h"
#include "core/ir/control_flow.h"

#include <algorithm>

namespace fixscope::divergence {

Repacking::Repacking(const sparse::Flow& flow, const ExecutionModel& model)
    : m_program(flow.program) {
    std::vector<bool> functionRepacks(m_program.functions.size());
    const auto repacks = [&](OperationId operation) {
        const sparse::CallId call = flow.calls.find(operation);
        return call ? functionRepacks[flow.calls.calls[call].callee.value]
                    : model.repacks(operation);
    };
    for (const FunctionId function : flow.calls.calleesFirst) {
        if (std::ranges::none_of(m_program.functions[function].operations, repacks)) {
            continue;
        }
        functionRepacks[function.value] = true;
        if (m_latest.empty()) {
            m_latest = Table<OperationId, OperationId>(m_program.operations.size());
        }
        const ControlFlow graph(m_program, function);
        const DominatorTree dominators(graph.graph());
        std::vector<Vertex> callers;
        std::ranges::copy_if(dominators.preorder(), std::back_inserter(callers),
                             [&](Vertex vertex) {
                                 return std::ranges::any_of(
                                     m_program.blocks[graph.block(vertex)].operations, repacks);
                             });
        for (const Vertex join : PhiPlacement(graph.graph(), dominators).place(callers)) {
            m_latest[m_program.label(graph.block(join))] = m_program.label(graph.block(join));
        }
        for (const Vertex vertex : dominators.preorder()) {
            const BlockId block = graph.block(vertex);
            OperationId latest = m_latest[m_program.label(block)];
            if (const Vertex parent = dominators.parent(vertex); parent && !latest) {
                latest = m_latest[m_program.terminator(graph.block(parent))];
            }
            for (const OperationId operation : m_program.blocks[block].operations) {
                m_latest[operation] = latest = repacks(operation) ? operation : latest;
            }
        }
    }
}

} // namespace fixscope::divergence
