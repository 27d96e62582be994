#include "core/ir/graph_regions.h"

#include <algorithm>

namespace fixscope {

std::vector<OperationId> dataSources(const Program& program, OperationId user) {
    const FunctionId home = program.functionOf(user);
    std::vector<OperationId> sources;
    for (std::vector<OperationId> pending{user}; !pending.empty();) {
        const OperationId operation = pending.back();
        pending.pop_back();
        std::ranges::copy_if(program.operands(operation), std::back_inserter(sources),
                             [&](OperationId used) { return program.functionOf(used) == home; });
        for (const FunctionId callee : program.callees(operation)) {
            if (program.functions[callee].owner == operation) {
                std::ranges::copy(program.functions[callee].operations,
                                  std::back_inserter(pending));
            }
        }
    }
    return sources;
}

} // namespace fixscope
