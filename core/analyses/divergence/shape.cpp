#include "core/analyses/divergence/shape.h"

#include "core/cfg/loops.h"
#include "core/ir/control_flow.h"

#include <algorithm>
#include <ranges>

namespace fixscope::divergence {

CodeShape::CodeShape(const Fixpoint& fixpoint)
    : calls(fixpoint.program.functions.size()), instructions(calls.size(), 0),
      loopDepth(fixpoint.program.blocks.size(), 0), instructionsUnder(loopDepth.size(), 0) {
    const Program& program = fixpoint.program;
    orderFunctions(fixpoint);
    for (const FunctionId function : calleesFirst) {
        measure(fixpoint, function);
    }
    Table<FunctionId, std::uint32_t> around(calls.size(), 0);
    for (const FunctionId function : std::views::reverse(calleesFirst)) {
        for (const BlockId block : program.functions[function].blocks) {
            loopDepth[block] += around[function];
        }
        for (const auto& [call, callee] : calls[function]) {
            around[callee] = std::max(around[callee], loopDepth[program.operations[call].block]);
        }
    }
}

void CodeShape::orderFunctions(const Fixpoint& fixpoint) {
    const Program& program = fixpoint.program;
    const auto runs = [&](FunctionId id) {
        return !program.functions[id].blocks.empty() &&
               fixpoint.runs(program.functions[id].blocks.front());
    };
    const Vertex outside(calls.size());
    std::vector<Digraph::Arc> arcs;
    for (const FunctionId function : calls.ids()) {
        if (!runs(function)) {
            continue;
        }
        arcs.push_back({outside, Vertex(function.value)});
        for (const OperationId operation : program.functions[function].operations) {
            const auto [firstOperand, block, opcode, kind, hasResult] =
                program.operations[operation];
            for (const FunctionId callee : kind == OperationKind::Call
                                               ? program.callees(operation)
                                               : std::vector<FunctionId>()) {
                if (block && fixpoint.runs(block) && runs(callee)) {
                    calls[function].emplace_back(operation, callee);
                    arcs.push_back({Vertex(function.value), Vertex(callee.value)});
                }
            }
        }
    }
    std::vector<bool> isListed(calls.size());
    const DepthFirstSearch search(Digraph(calls.size() + 1, arcs), outside);
    for (const Vertex vertex : std::span(search.postorder).first(search.postorder.size() - 1)) {
        std::erase_if(calls[calleesFirst.emplace_back(vertex.value)],
                      [&](const auto& call) { return !isListed[call.second.value]; });
        isListed[vertex.value] = true;
    }
}

void CodeShape::measure(const Fixpoint& fixpoint, FunctionId function) {
    // Calls within calls can multiply without limit.
    constexpr std::uint64_t most = std::uint64_t{1} << 36U;
    const Program& program = fixpoint.program;
    const ControlFlow flow(program, function);
    const DominatorTree dominators(flow.graph());
    const LoopForest loops(flow.graph());
    Table<Vertex, std::uint64_t> own(flow.graph().size, 0);
    for (const auto& [call, callee] : calls[function]) {
        own[flow.vertex(program.operations[call].block)] += instructions[callee];
    }
    Table<Vertex, std::uint64_t> dominated(own.size(), 0);
    for (const Vertex vertex : std::views::reverse(dominators.preorder())) {
        const BlockId block = flow.block(vertex);
        for (const OperationId operation :
             fixpoint.runs(block) ? program.blocks[block].operations : IndexRange<OperationId>()) {
            const OperationKind kind = program.operations[operation].kind;
            own[vertex] += kind == OperationKind::Label || kind == OperationKind::Annotation ||
                                   kind == OperationKind::Variable
                               ? 0
                               : 1;
        }
        dominated[vertex] += own[vertex];
        if (dominators.parent(vertex)) {
            dominated[dominators.parent(vertex)] += dominated[vertex];
        }
        loopDepth[block] = loops.depth[vertex] + (loops.isHeader[vertex.value] ? 1 : 0);
    }
    instructions[function] = std::min(most, dominated[Vertex(0)]);
    const Table<Vertex, Vertex> postDominators = flow.postDominators();
    for (const Vertex vertex : dominators.preorder()) {
        const Vertex end = postDominators[vertex];
        const bool endsBelow = end.value < own.size() && dominators.dominates(vertex, end);
        // The test at the foot of a loop decides whether all of the loop runs again.
        Vertex top = vertex;
        for (const Vertex next : flow.graph().successors[vertex]) {
            top = dominators.dominates(next, top) ? next : top;
        }
        const bool goesRound = std::ranges::count(flow.graph().successors[vertex], top) != 0;
        instructionsUnder[flow.block(vertex)] =
            dominated[top] - (goesRound ? 0 : own[vertex]) - (endsBelow ? dominated[end] : 0);
    }
}

} // namespace fixscope::divergence
