#include "core/analyses/hlo/cost_summary.h"

#include "core/formats/hlo/array_size.h"

#include <algorithm>
#include <numeric>

namespace fixscope::hlo {
namespace {

constexpr std::size_t longestShape = 48;

/// The start of a transfer gives a tuple that also holds what it sends, so its size says little.
std::uint64_t bytesMoved(const Module& module, OperationId operation) {
    std::uint64_t sent = 0;
    for (const OperationId operand : module.operands(operation)) {
        sent = cappedSum(sent, module.shapeOf(operand).bytes);
    }
    const Opcode opcode = module.opcode(operation);
    const PositionId received =
        opcode == Opcode::AllGatherStart ? module.element(module.top(operation), 1) : PositionId();
    if (opcode == Opcode::Fusion) {
        return module.shapeOf(operation).bytes;
    }
    return std::max(sent, received                       ? module.shapeOf(received).bytes
                          : opcode == Opcode::Collective ? module.shapeOf(operation).bytes
                                                         : 0);
}

std::uint64_t sumOf(const Measure& measure) {
    return std::accumulate(measure.values.begin(), measure.values.end(), std::uint64_t{0},
                           cappedSum);
}

} // namespace

std::uint64_t bytesWritten(const Module& module, const Costs& costs, OperationId operation) {
    const FunctionId function = module.computationOf(operation);
    return module.computations[function].isInControlFlow
               ? cappedProduct(module.shapeOf(operation).bytes, costs.runs[function])
               : 0;
}

std::string shapeText(const Module& module, PositionId position) {
    return module.shapes.text(module.positions[position].shape, false, longestShape);
}

std::uint64_t addCosts(const Module& module, const Costs& costs, Summary& summary) {
    using Type = SummaryTable::Column::Type;
    const Table<OperationId, std::uint64_t> zeros(module.operations.size());
    const Measure flops{"FLOPs", Unit::Flops, Measure::Use::Colour, costs.flops, true};
    Measure sizes{"Size of the result", Unit::Bytes, Measure::Use::Colour, zeros};
    Measure runs{"Runs", Unit::Count, Measure::Use::Colour, zeros};
    Measure copied{"Bytes copied", Unit::Bytes, Measure::Use::Colour, zeros, true};
    Measure sent{"Bytes in collectives", Unit::Bytes, Measure::Use::Colour, zeros, true};
    Measure edges{"Size", Unit::Bytes, Measure::Use::Edges, zeros};
    std::vector<OperationId> steps;
    std::uint64_t copies = 0;
    std::uint64_t collectives = 0;
    for (const OperationId operation : module.operations.ids()) {
        const FunctionId function = module.computationOf(operation);
        edges.values[operation] = module.shapeOf(operation).bytes;
        if (costs.runs[function] == 0 || !module.computations[function].isInControlFlow ||
            isFree(module, operation) || module.isControlFlow(operation)) {
            continue;
        }
        steps.push_back(operation);
        sizes.values[operation] = module.shapeOf(operation).bytes;
        runs.values[operation] = costs.runs[function];
        if (const bool isCopied = isCopy(module, operation);
            isCopied || isCollective(module, operation)) {
            ++(isCopied ? copies : collectives);
            (isCopied ? copied : sent).values[operation] =
                cappedProduct(bytesMoved(module, operation), costs.runs[function]);
        }
    }

    std::ranges::stable_sort(steps, std::greater(), [&](OperationId operation) {
        return std::pair(costs.flopsWithin(module, operation), sizes.values[operation]);
    });
    SummaryTable& table = summary.tables.emplace_back(
        "instructions", "Instructions",
        std::vector<SummaryTable::Column>{{"flops", "FLOPs", Type::Number, Unit::Flops},
                                          {"bytes", "Size", Type::Number, Unit::Bytes},
                                          {"runs", "Runs", Type::Number},
                                          {"scope", "Scope", Type::Code},
                                          {"instruction", "Instruction", Type::Instruction}});
    for (const OperationId operation : steps) {
        table.add({operation}, {costs.flopsWithin(module, operation), sizes.values[operation],
                                runs.values[operation], module.scopeTitle(operation)});
    }

    const std::uint64_t total = sumOf(flops);
    summary.figures.push_back(
        {"flops", "Arithmetic", total, Unit::Flops,
         costs.unknownLoops == 0
             ? ""
             : "with one turn of " + countOf(costs.unknownLoops, "loop") + " of unknown length"});
    summary.figures.push_back({"copied-bytes", "Copied", sumOf(copied), Unit::Bytes,
                               copies == 0 ? "" : "by " + countOf(copies, "copy", "copies")});
    if (collectives != 0) {
        summary.figures.push_back({"collective-bytes", "Collectives", sumOf(sent), Unit::Bytes,
                                   "in " + countOf(collectives, "instruction")});
    }
    for (const Measure* measure :
         std::initializer_list<const Measure*>{&flops, &sizes, &runs, &copied, &sent, &edges}) {
        if (sumOf(*measure) != 0) {
            summary.measures.push_back(*measure);
        }
    }
    return total;
}

} // namespace fixscope::hlo
