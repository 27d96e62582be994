#include "core/ir/program.h"

#include "core/support/text.h"

#include <algorithm>

namespace fixscope {

OperationId Program::condition(BlockId block) const {
    const auto inputs = operands(terminator(block));
    if (blocks[block].successors.empty() || inputs.empty() ||
        operations[inputs.front()].kind == OperationKind::Label) {
        return {};
    }
    return inputs.front();
}

FunctionId Program::functionOf(OperationId operation) const {
    if (const BlockId block = operations[operation].block) {
        return blocks[block].function;
    }
    const auto found = std::ranges::partition_point(functions, [&](const Function& function) {
        return function.operations.last <= operation.value;
    });
    if (found == functions.end() || !found->operations.contains(operation)) {
        return {};
    }
    return FunctionId(static_cast<std::size_t>(found - functions.begin()));
}

FunctionId Program::outermost(FunctionId function) const {
    while (const OperationId owner = functions[function].owner) {
        function = functionOf(owner);
    }
    return function;
}

EdgeId Program::edgeBetween(BlockId from, BlockId to) const {
    // Edges are numbered block by block, so each list of predecessors is sorted by source.
    const auto incoming = predecessors[to];
    const auto found =
        std::ranges::lower_bound(incoming, from, {}, [&](EdgeId edge) { return edges[edge].from; });
    return found != incoming.end() && edges[*found].from == from ? *found : EdgeId();
}

FunctionId Program::entryFunction() const {
    FunctionId firstWithBody;
    for (const FunctionId function : functions.ids()) {
        if (functions[function].blocks.empty()) {
            continue;
        }
        if (functions[function].isEntryPoint) {
            return function;
        }
        firstWithBody = std::min(firstWithBody, function);
    }
    return firstWithBody;
}

FunctionId Program::firstShownFunction() const {
    FunctionId shown = entryFunction();
    if (!shown || functions[shown].isEntryPoint) {
        return shown;
    }
    Table<FunctionId, std::uint32_t> sizes(functions.size());
    for (const FunctionId id : functions.ids()) {
        const FunctionId outer = outermost(id);
        sizes[outer] += functions[id].blocks.empty() ? 0 : functions[id].operations.size();
        shown = sizes[outer] > sizes[shown] ? outer : shown;
    }
    return shown;
}

std::string Program::functionName(FunctionId function) const {
    return std::string(withoutSigil(name(functions[function].header)));
}

std::string Program::text(OperationId operation, Verbosity verbosity) const {
    std::string joined;
    for (const Token& token : tokens(operation, verbosity)) {
        joined += token.text;
    }
    return joined;
}

void Program::linkPredecessors() {
    predecessors = Lists<BlockId, EdgeId>(blocks.size(), [&](auto add) {
        for (const EdgeId edge : edges.ids()) {
            add(edges[edge].to, edge);
        }
    });
}

} // namespace fixscope
