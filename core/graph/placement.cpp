#include "core/graph/placement.h"

#include "core/graph/graph_builder.h"

namespace fixscope {

std::vector<Placement> placeOperations(const Program& program, IndexRange<OperationId> operations,
                                       GraphKind kind) {
    std::vector<Placement> placements;
    const auto placementOf = [&](OperationId operation) -> Placement& {
        return placements[operation.value - operations.first];
    };
    for (const OperationId operation : operations) {
        Placement placement{program.nameScope(operation), 1.0 * operation.value};
        const auto operands = program.operands(operation);
        placement.isSource = operands.empty();
        placement.isScoped = !placement.scope.empty() && !placement.isSource;
        if (placement.scope.empty() && operands.size() == 1 && operands[0] < operation &&
            operations.contains(operands[0])) {
            placement.scope = placementOf(operands[0]).scope;
        }
        placements.push_back(placement);
    }
    for (std::uint32_t offset = operations.size(); offset-- > 0;) {
        const Placement user = placements[offset];
        for (const OperationId operand : program.operands(operations[offset])) {
            if (!operations.contains(operand) || placementOf(operand).isScoped) {
                continue;
            }
            Placement& placement = placementOf(operand);
            placement.scope =
                user.scope.empty() && !placement.isSource ? placement.scope : user.scope;
            if (placement.isSource && kind == GraphKind::DataFlow) {
                placement.position = user.position - 0.5;
            }
        }
    }
    return placements;
}

std::map<OperationId, OperationId> findPlumbing(const History& history, FunctionId function) {
    const Program& program = history.program();
    const IndexRange<OperationId> operations = program.functions[function].operations;
    struct Uses {
        std::size_t count = 0;
        OperationId last;
    };
    std::vector<Uses> uses(operations.size());
    for (const OperationId user : operations) {
        for (const OperationId operand : program.operands(user)) {
            if (operations.contains(operand)) {
                Uses& known = uses[operand.value - operations.first];
                known = {known.count + 1, user};
            }
        }
    }
    std::map<OperationId, OperationId> standIns;
    for (const OperationId operation : operations) {
        const auto [count, user] = uses[operation.value - operations.first];
        const auto operands = program.operands(operation);
        if (count == 0 || program.category(operation) != Category::Plumbing ||
            staysAbsent(history, operation)) {
            continue;
        }
        if (operands.size() == 1 && operands[0] < operation && operations.contains(operands[0])) {
            const auto earlier = standIns.find(operands[0]);
            standIns[operation] = earlier == standIns.end() ? operands[0] : earlier->second;
        } else if (count == 1 && program.category(user) != Category::Plumbing) {
            standIns[operation] = user;
        }
    }
    return standIns;
}

} // namespace fixscope
