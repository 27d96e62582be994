#include "core/analyses/divergence/control.h"

#include "core/analyses/divergence/reconvergence.h"
#include "core/analyses/divergence/rules.h"
#include "core/ir/control_flow.h"

#include <algorithm>
#include <ranges>

namespace fixscope::divergence {

Control::Control(const Request& request, const sparse::Flow& flow, const ExecutionModel& model,
                 std::vector<bool> takenEdges)
    : program(request.program), model(model), blocks(program.blocks.size()),
      functions(program.functions.size()), m_isTaken(std::move(takenEdges)) {
    if (model.followsLinter) {
        std::ranges::for_each(request.functions, [this](FunctionId id) { addUpstream(id); });
        return;
    }
    mayRunApart = !model.isStructured && model.promised != Level::Divergent;
    for (const FunctionId function : flow.calls.calleesFirst) {
        Reconvergence(*this, flow, function).describe();
    }
}

/// A block is as divergent as each branch that it is control dependent on: as the block that the
/// branch is in, and as its condition.
void Control::addUpstream(FunctionId function) {
    const ControlFlow flow(program, function);
    functions[function].order.assign(flow.reversePostorder().begin(),
                                     flow.reversePostorder().end());
    // Plain jumps lead from each block to one that ends otherwise. If a branch's target and a
    // block that depends on it have the same end, no paths part between the two.
    Table<Vertex, BlockId> jumpsEnd(flow.graph().size);
    for (const BlockId block : std::views::reverse(flow.reversePostorder())) {
        const bool jumps = model.ending(block) == ExecutionModel::Ending::Jump;
        jumpsEnd[flow.vertex(block)] =
            jumps ? jumpsEnd[flow.graph().successors[flow.vertex(block)].front()] : block;
        blocks[block].runs = true;
    }
    std::vector<ControlDependence> dependences = flow.controlDependences();
    std::ranges::stable_sort(dependences, {}, &ControlDependence::block);
    for (const auto [edge, block] : dependences) {
        const auto [from, to] = program.edges[edge];
        auto& reaching = blocks[block].reaching;
        reaching.first = reaching.empty() ? influences.size() : reaching.first;
        influences.add({Influence::Kind::Condition, from, &conditionRaises,
                        jumpsEnd[flow.vertex(to)] != jumpsEnd[flow.vertex(block)]
                            ? Weight::Escalating
                            : Weight::Plain});
        influences.add({Influence::Kind::Control, from, &sourceRaises});
        reaching.last = influences.size();
    }
}

bool Control::hasKillingCall(const sparse::Flow& flow, BlockId block) const {
    return std::ranges::any_of(flow.calls.callsIn(block), [&](sparse::CallId call) {
        return !functions[flow.calls.calls[call].callee].kills.empty();
    });
}

bool Control::isInLoop(BlockId block, BlockId header) const {
    BlockId loop = block ? blocks[block].loop : BlockId();
    while (loop && blocks[loop].loopDepth > blocks[header].loopDepth) {
        loop = blocks[loop].outerLoop;
    }
    return loop == header;
}

} // namespace fixscope::divergence
