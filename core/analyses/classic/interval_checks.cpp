#include "core/analyses/classic/interval_checks.h"

#include "core/analyses/classic/interval_states.h"
#include "core/formats/mlir/blocks/module.h"

#include <fmt/format.h>

namespace fixscope::intervals {
namespace {

/// In SSA form a value has the same bounds all through a block, so those at its end will do.
std::vector<Finding> findDivisionsByZero(const History& history) {
    using Kind = IntegerOperation::Kind;
    const Program& program = history.program();
    const Trace& trace = history.trace();
    const auto* states = dynamic_cast<const dense::IntervalStates*>(&trace.mainDomain());
    std::vector<Finding> findings;
    for (const OperationId division :
         states == nullptr ? IndexRange<OperationId>() : program.operations.ids()) {
        const Kind kind = program.require<Arithmetic>().integerOperation(division).kind;
        if ((kind != Kind::Divide && kind != Kind::Remainder) ||
            !program.operations[division].block) {
            continue;
        }
        const OperationId divisor = program.operands(division).back();
        for (const CellId cell :
             history.cellsOf(program.label(program.operations[division].block))) {
            if (states->boundsIn(trace.finalValues[cell], divisor) == Interval::of(0)) {
                findings.push_back({"division-by-zero", division,
                                    fmt::format("`{}` divides by `{}`, which is always 0 here",
                                                program.name(division), program.name(divisor)),
                                    "Test the divisor first, or mend what computes it.", cell});
                break;
            }
        }
    }
    return findings;
}

} // namespace

const Check divisionCheck{"divisions by zero", findDivisionsByZero,
                          implements<mlir::blocks::Module>};

} // namespace fixscope::intervals
