#include "core/analyses/classic/live_summary.h"

#include "core/analyses/framework/dense/problem.h"
#include "core/ir/arithmetic.h"

#include <algorithm>

namespace fixscope::live_variables {
namespace {

using Type = SummaryTable::Column::Type;

struct FunctionPeak {
    OperationId operation;
    std::uint64_t live = 0;
};

/// Whether an instruction is known to do nothing but give its result.
bool hasNoEffect(const Program& program, OperationId operation) {
    const auto* arithmetic = program.as<Arithmetic>();
    const OperationKind kind = program.operations[operation].kind;
    return kind == OperationKind::Phi ||
           (arithmetic != nullptr &&
            (isExpression(program, operation) || arithmetic->writtenLiteral(operation) ||
             (kind == OperationKind::Ordinary &&
              arithmetic->integerOperation(operation).kind == IntegerOperation::Kind::Copy)));
}

/// Goes up through a block from what is live at its end. It notes how much is live above each
/// instruction, and gives the instructions that compute something which is not live below them.
std::vector<OperationId> walkUp(const dense::Problem& problem, const Variables& variables,
                                BlockId block, Value out, Measure& live) {
    std::vector<OperationId> dead;
    auto count = static_cast<std::ptrdiff_t>(problem.registerCount(out));
    for (const dense::Change& change : problem.changesWithin(block, out)) {
        const OperationId operation = change.operation;
        const VariableId assigned = variables.of(operation);
        const bool computes = assigned && hasNoEffect(problem.program, operation);
        // An assignment ends a life, unless it reads the same variable.
        if (computes && change.removed.empty()) {
            const auto reads = [&](OperationId operand) {
                return variables.of(operand) == assigned;
            };
            const bool startsLife =
                std::ranges::count(change.added, variables.name(assigned, Naming::Friendly)) > 0;
            if (startsLife || std::ranges::none_of(problem.program.operands(operation), reads)) {
                dead.push_back(operation);
            }
        }
        count += change.registers;
        live.values[operation] = static_cast<std::uint64_t>(count);
    }
    std::ranges::reverse(dead);
    return dead;
}

} // namespace

void summarise(const History& history, Summary& summary) {
    const Program& program = history.program();
    const Trace& trace = history.trace();
    const auto& problem = dynamic_cast<const dense::Problem&>(trace.mainDomain());
    const Variables variables(program);
    SummaryTable dead("dead", "Dead assignments",
                      {{"variable", "Variable", Type::Code},
                       {"code", "Code", Type::SourceLine},
                       {"scope", "In", Type::Scope}});
    Measure live{"Live variables", Unit::Count, Measure::Use::Gutter,
                 Table<OperationId, std::uint64_t>(program.operations.size())};
    std::vector<FunctionPeak> peaks;
    for (const Function& function : program.functions) {
        FunctionPeak peak;
        for (const BlockId block : function.blocks) {
            for (const CellId cell : history.cellsOf(program.label(block))) {
                if (trace.isBlockExit(trace.cells[cell].anchor)) {
                    for (const OperationId operation :
                         walkUp(problem, variables, block, trace.finalValues[cell], live)) {
                        dead.add({operation, cell},
                                 {variables.name(variables.of(operation), Naming::Friendly)});
                        summary.callouts.push_back({operation, "dead", Tone::Coarse});
                    }
                }
            }
        }
        for (const OperationId operation : function.operations) {
            peak = live.values[operation] > peak.live
                       ? FunctionPeak{operation, live.values[operation]}
                       : peak;
        }
        if (peak.operation) {
            peaks.push_back(peak);
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), &FunctionPeak::live);
    SummaryTable pressure("pressure", "Most live",
                          {{"live", "Live at once"},
                           {"scope", "In", Type::Scope},
                           {"code", "Code", Type::SourceLine}});
    for (const FunctionPeak& peak : peaks) {
        pressure.add({peak.operation}, {peak.live});
        summary.callouts.push_back({peak.operation, amountText(peak.live) + " live"});
    }
    const FunctionPeak highest = peaks.empty() ? FunctionPeak() : peaks.front();
    // In SSA form a variable of the source may live in memory, where this analysis does not look.
    const std::string noun = variables.isSsa() ? "result" : "assignment";
    summary.headline = dead.rows.empty() ? "No " + noun + " is dead."
                                         : countOf(dead.rows.size(), noun + " is", noun + "s are") +
                                               " never read.";
    summary.detail = "At most " + countOf(highest.live, "variable is", "variables are") +
                     " live at once." +
                     (variables.isSsa() ? " Stores to memory are not looked at." : "");
    summary.focus = dead.rows.empty() ? highest.operation : dead.rows.front().operation;
    summary.figures = {{"dead-assignments", "Dead assignments", dead.rows.size()},
                       {"peak-variables", "Most live variables", highest.live, Unit::Count,
                        highest.operation
                            ? "in " + program.functionName(program.functionOf(highest.operation))
                            : "",
                        highest.operation}};
    summary.tables = {std::move(dead), std::move(pressure)};
    std::ranges::stable_partition(summary.tables,
                                  [](const SummaryTable& table) { return !table.rows.empty(); });
    summary.measures.push_back(std::move(live));
}

} // namespace fixscope::live_variables
