#include "views/debugger/run_pair.h"

#include "core/run/contrast.h"

namespace fixscope {

RunPair::RunPair(std::shared_ptr<const Run> left, std::shared_ptr<const Run> right)
    : runs{std::move(left), std::move(right)}, names(contrast(*runs.left, *runs.right)),
      comparison(runs.left->history, runs.right->history),
      differing{differingOperations(comparison, *runs.left, Side::Left),
                differingOperations(comparison, *runs.right, Side::Right)} {}

std::set<OperationId> differingOperations(const Comparison& comparison, const Run& run, Side side) {
    std::set<OperationId> operations;
    for (const Difference& difference : comparison.differences()) {
        if (const CellId cell = difference.cells[side]) {
            operations.insert(run.trace.cells[cell].anchor.operation);
        }
    }
    return operations;
}

} // namespace fixscope
