// What a Module derives from its instructions once they are all read.

#include "core/formats/hlo/module.h"

#include "core/support/place.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>
#include <set>

namespace fixscope::hlo {
namespace {

constexpr std::size_t quotedShape = 60;

[[noreturn]] void refuseCall(const Module& module, const CallSite& site) {
    const FunctionId id = module.calleesOf(site.caller)[site.slot];
    const Computation& callee = module.computations[id];
    const std::string calleeName = module.functionName(id);
    const auto shape = [&](OperationId operation) {
        return module.shapes.text(module.instructions[operation].shape, false, quotedShape);
    };
    const std::size_t passed = module.arguments(site).size();
    if (passed != callee.parameters.size()) {
        module.fail(site.caller,
                    fmt::format("`{}` passes {} operands to `{}`, which has {} parameters",
                                module.id(site.caller), passed, calleeName,
                                callee.parameters.size()));
    }
    for (std::uint32_t number = 0; number < passed; ++number) {
        const OperationId argument = module.arguments(site)[number];
        if (module.shapeOf(argument).structure !=
            module.shapeOf(callee.parameters[number]).structure) {
            module.fail(site.caller, fmt::format("`{}` passes {} to `{}`, whose parameter is {}",
                                                 module.id(site.caller), shape(argument),
                                                 calleeName, shape(callee.parameters[number])));
        }
    }
    const bool isCondition =
        module.opcode(site.caller) == Opcode::While && site.slot == Module::conditionSlot;
    const OperationId other = isCondition ? module.arguments(site).front() : callee.root;
    module.fail(site.caller, fmt::format("`{}` is {}, but it gets its value from `{}`, which is {}",
                                         module.id(site.caller), shape(site.caller),
                                         module.id(other), shape(other)));
}

/// Callers come before their callees. There is no cycle, as a name must be defined before its use.
std::vector<FunctionId> sortByCalls(const Module& module,
                                    const Lists<FunctionId, OperationId>& callsIn) {
    std::vector<FunctionId> order;
    Table<FunctionId, std::size_t> callersLeft;
    for (const FunctionId function : module.functions.ids()) {
        callersLeft.add(module.callSites[function].size());
        if (callersLeft[function] == 0) {
            order.push_back(function);
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const OperationId caller : callsIn[order[next]]) {
            for (const FunctionId callee : module.calleesOf(caller)) {
                if (--callersLeft[callee] == 0) {
                    order.push_back(callee);
                }
            }
        }
    }
    return order;
}

} // namespace

void Module::link() {
    m_lineStarts = findLineStarts(m_text);
    linkPredecessors();
    linkCalls();
    linkPositions();
}

void Module::linkCalls() {
    std::vector<OperationId> callers;
    for (const OperationId operation : operations.ids()) {
        if (instructions[operation].calleeCount != 0) {
            callers.push_back(operation);
        }
    }
    callSites = Lists<FunctionId, CallSite>(functions.size(), [&](auto add) {
        for (const OperationId caller : callers) {
            for (std::uint32_t slot = 0; slot < calleesOf(caller).size(); ++slot) {
                add(calleesOf(caller)[slot], {caller, slot});
            }
        }
    });
    const Lists<FunctionId, OperationId> callsIn(functions.size(), [&](auto add) {
        for (const OperationId caller : callers) {
            add(computationOf(caller), caller);
        }
    });

    callersFirst = sortByCalls(*this, callsIn);
    for (const FunctionId id : callersFirst) {
        Computation& callee = computations[id];
        callee.isInControlFlow = callSites[id].empty();
        for (const CallSite& site : callSites[id]) {
            const Computation& outer = computations[computationOf(site.caller)];
            if (isControlFlow(site.caller) && !fitsCallee(site)) {
                refuseCall(*this, site);
            }
            callee.isInControlFlow |= isControlFlow(site.caller) && outer.isInControlFlow;
            callee.isEmbedded |= !isControlFlow(site.caller) || outer.isEmbedded;
            callee.isShared |= outer.isShared || callSites[id].size() > 1;
        }
    }
    linkSideEffects();
}

void Module::linkSideEffects() {
    const auto tellCallers = [&] {
        for (const FunctionId id : std::views::reverse(callersFirst)) {
            for (const CallSite& site : callSites[id]) {
                computations[computationOf(site.caller)].hasSideEffect |=
                    computations[id].hasSideEffect;
            }
        }
    };
    std::vector<OperationId> laterStages;
    for (const OperationId operation : operations.ids()) {
        computations[computationOf(operation)].hasSideEffect |=
            instructions[operation].hasSideEffect;
        if (opcode(operation) == Opcode::AsyncUpdate || opcode(operation) == Opcode::AsyncDone) {
            laterStages.push_back(operation);
        }
    }
    tellCallers();

    // A pipelined loop starts in one round what it awaits in the next. Then any start whose state
    // nests alike may be the one.
    std::set<ShapeId> withEffect;
    for (const AsyncCall& call : asyncCalls) {
        if (runsSideEffect(call.start)) {
            withEffect.insert(shapeOf(call.start).structure);
        }
    }
    for (const OperationId stage : laterStages) {
        const AsyncCall* call = asyncCallOf(stage);
        const bool awaits = call != nullptr
                                ? runsSideEffect(call->start)
                                : withEffect.contains(shapeOf(operands(stage).front()).structure);
        instructions[stage].awaitsSideEffect = awaits;
        computations[computationOf(stage)].hasSideEffect |= awaits;
    }
    tellCallers();
}

void Module::linkPositions() {
    std::uint32_t count = 0;
    m_firstPosition.reserve(operations.size() + 1);
    for (const OperationId operation : operations.ids()) {
        m_firstPosition.push_back(count);
        count += opcode(operation) == Opcode::Header ? 0 : shapeOf(operation).nodes;
        if (count > maxPositions) {
            fail(operation, fmt::format("the module's results have more than the limit of {} "
                                        "shape indices",
                                        maxPositions));
        }
    }
    m_firstPosition.push_back(count);

    positions = Table<PositionId, Position>(count);
    const ShapeIndexId whole = shapeIndices.add("{}");
    Table<ShapeIndexId, std::vector<ShapeIndexId>> inner(1);
    for (const OperationId operation : operations.ids()) {
        for (const PositionId position : positionsOf(operation)) {
            if (position == top(operation)) {
                positions[position] = {operation, instructions[operation].shape, whole};
            }
            // A tuple comes before its elements, and fills them in.
            const ShapeIndexId outer = positions[position].index;
            const auto& elements = shapeOf(position).elements;
            for (std::size_t number = 0; number < elements.size(); ++number) {
                if (number == inner[outer].size()) {
                    std::string text = shapeIndices[outer];
                    text.insert(text.size() - 1,
                                fmt::format("{}{}", outer == whole ? "" : ",", number));
                    inner[outer].push_back(shapeIndices.add(std::move(text)));
                    inner.add({});
                }
                positions[element(position, number)] = {operation, elements[number].shape,
                                                        inner[outer][number]};
            }
        }
    }
}

} // namespace fixscope::hlo
