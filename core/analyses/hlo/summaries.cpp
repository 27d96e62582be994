#include "core/analyses/hlo/summaries.h"

#include "core/analyses/hlo/cost_summary.h"
#include "core/analyses/hlo/dead_work.h"
#include "core/analyses/hlo/values.h"
#include "core/formats/hlo/array_size.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo_liveness {

void summarise(const History& history, Summary& summary) {
    using Type = SummaryTable::Column::Type;
    const DeadPositions dead(history);
    const hlo::Module& module = dead.module;
    const hlo::Costs costs(module);
    std::vector<OperationId> wasted;
    std::uint64_t flops = 0;
    std::uint64_t bytes = 0;
    for (const OperationId operation : module.operations.ids()) {
        if (dead.contains(operation) && dead.isWork(operation) &&
            costs.runs[module.computationOf(operation)] != 0) {
            flops = hlo::cappedSum(flops, costs.flops[operation]);
            const auto sites = module.callSites[module.computationOf(operation)];
            const bool isInDeadKernel =
                !module.computations[module.computationOf(operation)].isInControlFlow &&
                dead.contains(sites.front().caller);
            if (!isInDeadKernel) {
                wasted.push_back(operation);
                bytes = hlo::cappedSum(bytes, bytesWritten(module, costs, operation));
            }
        }
    }
    std::ranges::stable_sort(wasted, std::greater(), [&](OperationId operation) {
        return bytesWritten(module, costs, operation);
    });

    if (!wasted.empty()) {
        SummaryTable& table = summary.tables.emplace_back(
            "dead", "Dead",
            std::vector<SummaryTable::Column>{{"instruction", "Instruction", Type::Instruction},
                                              {"bytes", "Written", Type::Number, Unit::Bytes},
                                              {"flops", "FLOPs", Type::Number, Unit::Flops}});
        for (const OperationId operation : wasted) {
            table.add({operation}, {bytesWritten(module, costs, operation),
                                    costs.flopsWithin(module, operation)});
        }
    }
    summary.figures.push_back({"dead-instructions", "Dead instructions", wasted.size()});
    summary.figures.push_back({"dead-bytes", "Written in vain", bytes, Unit::Bytes});
    summary.figures.push_back({"dead-flops", "Computed in vain", flops, Unit::Flops});
    const std::uint64_t total = addCosts(module, costs, summary);

    summary.subject = module.isScheduled ? "after optimisation" : "not yet scheduled";
    if (wasted.empty()) {
        summary.headline = "No work is dead.";
        summary.detail = summary.findings.empty()
                             ? fmt::format("All {} lead to the result or to a side effect.",
                                           amountText(total, Unit::Flops))
                             : summary.findings.front().message + '.';
    } else {
        summary.headline = countOf(wasted.size(), "instruction is", "instructions are") + " dead.";
        summary.detail =
            fmt::format("A run spends {} of its {} on {}, and writes {}.",
                        amountText(flops, Unit::Flops), amountText(total, Unit::Flops),
                        wasted.size() == 1 ? "it" : "them", amountText(bytes, Unit::Bytes));
    }
    if (!summary.findings.empty()) {
        summary.focus = summary.findings.front().operation;
        summary.focusCell = summary.findings.front().cause;
    }
}

} // namespace fixscope::hlo_liveness

namespace fixscope::hlo_dataflow {

void summarise(const History& history, Summary& summary) {
    using Type = SummaryTable::Column::Type;
    const auto& module = history.program().require<hlo::Module>();
    const auto& domain =
        dynamic_cast<const LatticeDomain<ValueSets>&>(history.trace().mainDomain());
    const auto cellAt = [&](hlo::PositionId position) {
        const OperationId operation = module.positions[position].operation;
        return history.cellsOf(operation)[position.value - module.top(operation).value];
    };
    const auto setAt = [&](hlo::PositionId position) {
        return LatticeDomain<ValueSets>::element(history.trace().finalValues[cellAt(position)]);
    };

    std::uint64_t values = 0;
    std::uint64_t phis = 0;
    std::uint64_t ambiguous = 0;
    std::vector<std::pair<hlo::PositionId, bool>> carried;
    for (const hlo::PositionId position : module.positions.ids()) {
        const ValueSet set = setAt(position);
        const bool isOwn = set.form() == ValueSet::Form::Own;
        const bool isPhi = isOwn && domain.lattice.store->isPhi(set.only());
        values += isOwn ? 1U : 0U;
        phis += isPhi ? 1U : 0U;
        ambiguous += set.form() == ValueSet::Form::Several ? 1U : 0U;
        if (module.opcode(module.positions[position].operation) == hlo::Opcode::While &&
            module.shapeOf(position).kind == hlo::Shape::Kind::Array) {
            carried.emplace_back(position, isPhi);
        }
    }
    std::ranges::stable_sort(carried, std::greater(), [&](const auto& element) {
        return std::pair(element.second, module.shapeOf(element.first).bytes);
    });
    const auto changing = static_cast<std::uint64_t>(
        std::ranges::count(carried, true, &std::pair<hlo::PositionId, bool>::second));

    summary.headline = fmt::format("{} through {}.", countOf(values, "value flows", "values flow"),
                                   countOf(module.positions.size(), "position"));
    summary.detail = phis == 0 ? "No two paths bring different values, so there is no phi."
                               : fmt::format("Different values meet at {}.", countOf(phis, "phi"));
    summary.figures.push_back({"values", "Values", values});
    summary.figures.push_back({"phis", "Phis", phis});
    summary.figures.push_back({"ambiguous-positions", "May hold several values", ambiguous});
    if (!carried.empty()) {
        summary.detail += fmt::format(" Loops carry {}, and change {}.",
                                      countOf(carried.size(), "array"), amountText(changing));
        summary.focus = module.positions[carried.front().first].operation;
        summary.focusCell = cellAt(carried.front().first);
        SummaryTable& table = summary.tables.emplace_back(
            "loop-state", "Loop state",
            std::vector<SummaryTable::Column>{{"element", "Element", Type::Code},
                                              {"state", "In the loop", Type::Badge},
                                              {"shape", "Shape", Type::Code},
                                              {"bytes", "Size", Type::Number, Unit::Bytes},
                                              {"value", "Holds", Type::Fact}});
        for (const auto& [position, isPhi] : carried) {
            table.add({module.positions[position].operation, cellAt(position)},
                      {module.positionName(position),
                       isPhi ? Badge{"changes", "changes", Tone::Coarse}
                             : Badge{"invariant", "invariant", Tone::Precise},
                       shapeText(module, position), module.shapeOf(position).bytes});
        }
    }
    addCosts(module, hlo::Costs(module), summary);
}

} // namespace fixscope::hlo_dataflow
