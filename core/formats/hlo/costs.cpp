#include "core/formats/hlo/costs.h"

#include "core/formats/hlo/array_size.h"
#include "core/formats/hlo/scanner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

namespace fixscope::hlo {
namespace {

/// Looks back through tuples and copies, but not out of the computation.
PositionId plainSource(const Module& module, PositionId position) {
    while (true) {
        const OperationId operation = module.positions[position].operation;
        const PositionId source = module.opcode(operation) == Opcode::Copy
                                      ? module.samePartOf(module.operands(operation)[0], position)
                                      : module.forwardedFrom(position);
        if (!source) {
            return position;
        }
        position = source;
    }
}

std::optional<std::uint64_t> wholeConstant(const Module& module, PositionId position) {
    const OperationId operation = module.positions[plainSource(module, position)].operation;
    const std::string_view literal = module.textOf(module.instructions[operation].literal);
    const bool isWhole =
        !literal.empty() && literal.find_first_not_of("0123456789") == std::string_view::npos;
    return isWhole ? std::optional(numberAfter(literal, "")) : std::nullopt;
}

/// The array that a product gives. A library call gives a tuple of it and scratch space.
const Shape& productShape(const Module& module, OperationId operation) {
    const PositionId first = module.element(module.top(operation), 0);
    return module.shapeOf(first ? first : module.top(operation));
}

std::uint64_t dotFlops(const Module& module, OperationId dot, std::string_view contracted) {
    const Shape& left = module.shapeOf(module.operands(dot).front());
    std::uint64_t flops = cappedProduct(2, productShape(module, dot).count);
    for (const std::uint64_t number : numberList(contracted)) {
        flops = cappedProduct(flops, number < left.dimensions.size() ? left.dimensions[number] : 1);
    }
    return flops;
}

/// Each output takes in the whole kernel of its own feature. `dim_labels` is like
/// `b01f_01io->b01f`.
std::uint64_t convolutionFlops(const Module& module, OperationId convolution) {
    const std::string_view labels = module.attribute(convolution, "dim_labels");
    const Shape& kernel = module.shapeOf(module.operands(convolution)[1]);
    const std::size_t features = labels.substr(labels.find('_') + 1).find('o');
    const std::uint64_t divisor =
        features < kernel.dimensions.size() ? kernel.dimensions[features] : 1;
    return cappedProduct(cappedProduct(2, productShape(module, convolution).count),
                         kernel.count / std::max<std::uint64_t>(divisor, 1));
}

/// A GPU's products are calls of cuBLAS and cuDNN, which keep the dimensions of what they replace.
std::uint64_t libraryFlops(const Module& module, OperationId call) {
    if (!module.attribute(call, "dim_labels").empty()) {
        return convolutionFlops(module, call);
    }
    std::string_view config = module.attribute(call, "backend_config");
    const std::size_t key = config.find("lhs_contracting_dimensions");
    if (key == std::string_view::npos) {
        return 0;
    }
    config.remove_prefix(std::min(config.find('[', key), config.size()));
    return dotFlops(module, call, config.substr(0, config.find(']')));
}

/// A window is such as `{size=2x2 stride=2x2}`.
std::uint64_t windowSize(std::string_view window) {
    std::uint64_t size = numberAfter(window, "size=", 1);
    for (window = window.substr(0, window.find(' ')); window.find('x') != std::string_view::npos;
         window.remove_prefix(window.find('x') + 1)) {
        size = cappedProduct(size, numberAfter(window, "x", 1));
    }
    return size;
}

/// A reducer or a comparator runs once for each element, which its caller's estimate covers.
bool runsAsAWhole(const Module& module, OperationId caller) {
    return module.isControlFlow(caller) || module.opcode(caller) == Opcode::Fusion;
}

} // namespace

std::optional<std::uint64_t> tripCount(const Module& module, OperationId loop) {
    const std::string_view config = module.attribute(loop, "backend_config");
    if (const std::size_t key = config.find("known_trip_count"); key != std::string_view::npos) {
        const std::string_view record = config.substr(key, config.find('}', key) - key);
        const std::vector<std::uint64_t> numbers = numberList(record);
        return numbers.front();
    }
    const OperationId test = module.rootOf(loop, Module::conditionSlot);
    if (module.operands(test).size() != 2 || module.attribute(test, "direction") != "LT") {
        return {};
    }
    const PositionId counter = plainSource(module, module.top(module.operands(test)[0]));
    const auto limit = wholeConstant(module, module.top(module.operands(test)[1]));
    if (!limit || module.opcode(module.positions[counter].operation) != Opcode::Parameter) {
        return {};
    }
    const Computation& body = module.computations[module.calleesOf(loop)[Module::bodySlot]];
    const auto start = wholeConstant(module, module.samePartOf(module.operands(loop)[0], counter));
    const OperationId step =
        module.positions[plainSource(module, module.samePartOf(body.root, counter))].operation;
    const auto terms = module.operands(step);
    const bool countsByOnes = module.mnemonic(step) == "add" && terms.size() == 2 &&
                              plainSource(module, module.top(terms[0])) ==
                                  module.samePartOf(body.parameters.front(), counter) &&
                              wholeConstant(module, module.top(terms[1])) == 1U;
    return start && countsByOnes ? std::optional(*limit - std::min(*start, *limit)) : std::nullopt;
}

std::uint64_t ownFlops(const Module& module, OperationId operation) {
    const auto operands = module.operands(operation);
    if (operands.empty()) {
        return 0;
    }
    const std::uint64_t results = module.shapeOf(operation).count;
    const std::uint64_t inputs = module.shapeOf(operands.front()).count;
    switch (module.opcode(operation)) {
    case Opcode::Converting:
    case Opcode::Elementwise:
    case Opcode::Select:
        return results;
    case Opcode::Dot:
        return dotFlops(module, operation, module.attribute(operation, "lhs_contracting_dims"));
    case Opcode::Convolution:
        return operands.size() < 2 ? 0 : convolutionFlops(module, operation);
    case Opcode::CustomCall:
        return operands.size() < 2 ? 0 : libraryFlops(module, operation);
    case Opcode::Variadic: {
        const std::string_view window = module.attribute(operation, "window");
        return window.empty() ? cappedProduct(inputs, operands.size() / 2)
                              : cappedProduct(results, windowSize(window));
    }
    case Opcode::Scatter:
        return module.shapeOf(operands.back()).count;
    case Opcode::Sort:
    case Opcode::TopK:
        return cappedProduct(inputs, static_cast<std::uint64_t>(std::bit_width(inputs)));
    default:
        return 0;
    }
}

bool isFree(const Module& module, OperationId operation) {
    using enum Opcode;
    const Opcode opcode = module.opcode(operation);
    if (opcode == CustomCall) {
        constexpr auto annotations = std::to_array<std::string_view>(
            {"\"Sharding\"", "\"SPMDFullToShardShape\"", "\"SPMDShardToFullShape\"", "\"xla.sdy.",
             "\"annotate_device_placement\"", "\"LayoutConstraint\""});
        const std::string_view target = module.attribute(operation, "custom_call_target");
        return std::ranges::any_of(annotations,
                                   [&](std::string_view name) { return target.starts_with(name); });
    }
    return opcode == Header || opcode == Parameter || opcode == Constant || opcode == Tuple ||
           opcode == GetTupleElement || opcode == Alias || opcode == AfterAll;
}

bool isCollective(const Module& module, OperationId operation) {
    using enum Opcode;
    const Opcode opcode = module.opcode(operation);
    const std::string_view name = module.textOf(module.instructions[operation].mnemonic);
    return opcode == Collective || opcode == AllGatherStart || opcode == AllReduceStart ||
           opcode == PermuteStart || opcode == Send || name == "collective-broadcast" ||
           name == "ragged-all-to-all";
}

bool isCopy(const Module& module, OperationId operation) {
    using enum Opcode;
    const Opcode opcode = module.opcode(operation);
    if (opcode != Fusion) {
        return opcode == CopyStart || (opcode == Copy && !module.shapeOf(operation).isTuple());
    }
    bool copies = false;
    for (const OperationId inner : module.functions[module.calleesOf(operation)[0]].operations) {
        const Opcode kind = module.opcode(inner);
        if (kind != Copy && kind != Move && !isFree(module, inner)) {
            return false;
        }
        copies |= kind == Copy || module.mnemonic(inner) == "transpose";
    }
    return copies;
}

std::uint64_t Costs::flopsWithin(const Module& module, OperationId operation) const {
    return module.opcode(operation) == Opcode::Fusion
               ? cappedProduct(flopsOfRun[module.calleesOf(operation).front()],
                               runs[module.computationOf(operation)])
               : flops[operation];
}

Costs::Costs(const Module& module)
    : runs(module.functions.size()), flops(module.operations.size()),
      flopsOfRun(module.functions.size()) {
    runs[module.entryFunction()] = 1;
    for (const FunctionId function : module.callersFirst) {
        for (const auto [caller, slot] : module.callSites[function]) {
            std::uint64_t times =
                runsAsAWhole(module, caller) ? runs[module.computationOf(caller)] : 0;
            if (module.opcode(caller) == Opcode::While && times != 0) {
                const auto trips = tripCount(module, caller);
                unknownLoops += !trips && slot == Module::bodySlot ? 1U : 0U;
                times = cappedProduct(times, trips.value_or(1));
            }
            runs[function] = cappedSum(runs[function], times);
        }
    }
    for (const FunctionId function : std::views::reverse(module.callersFirst)) {
        for (const OperationId operation : module.functions[function].operations) {
            const std::uint64_t own = runs[function] == 0 ? 0 : ownFlops(module, operation);
            const std::uint64_t inside = module.opcode(operation) == Opcode::Fusion
                                             ? flopsOfRun[module.calleesOf(operation).front()]
                                             : 0;
            flops[operation] = cappedProduct(own, runs[function]);
            flopsOfRun[function] = cappedSum(flopsOfRun[function], cappedSum(own, inside));
        }
    }
}

} // namespace fixscope::hlo
