#include "core/formats/hlo/aliasing.h"

#include "core/formats/hlo/scanner.h"

#include <algorithm>
#include <ranges>

namespace fixscope::hlo {
namespace {

/// Reads a list such as `{ {0}: (2, {1}, may-alias), (3, {}) }`, whose numbers choose among
/// `inputs`. An entry that names no position is passed over.
std::vector<Overwrite> readAliases(const Module& module, std::string_view list, OperationId output,
                                   std::span<const OperationId> inputs) {
    const auto lastIndexIn = [](std::string_view text) {
        return text.substr(std::min(text.rfind('{'), text.size()));
    };
    std::vector<Overwrite> aliases;
    for (std::size_t open = list.find('('); open != std::string_view::npos; open = list.find('(')) {
        const std::string_view before = list.substr(0, open);
        const std::string_view entry = list.substr(open, list.find(')', open) - open);
        list.remove_prefix(open + entry.size());
        const std::vector<std::uint64_t> numbers = numberList(entry, inputs.size());
        if (numbers.empty() || numbers.front() >= inputs.size()) {
            continue;
        }
        const bool namesResult = before.find(':') != std::string_view::npos;
        const Overwrite alias{namesResult ? module.positionAt(output, lastIndexIn(before))
                                          : PositionId(),
                              module.positionAt(inputs[numbers.front()], lastIndexIn(entry))};
        if (alias.old && (alias.result || !namesResult)) {
            aliases.push_back(alias);
        }
    }
    return aliases;
}

/// The updates that need no look inside a fusion.
std::vector<Overwrite> directUpdates(const Module& module, OperationId operation) {
    const auto operands = module.operands(operation);
    const Opcode opcode = module.opcode(operation);
    const PositionId self = module.top(operation);
    std::vector<Overwrite> updates;
    if (module.instructions[operation].declaresAliases) {
        updates = readAliases(module, module.attribute(operation, "output_to_operand_aliasing"),
                              operation, operands);
    } else if (operands.empty()) {
        return updates;
    } else if (opcode == Opcode::UpdateSlice || opcode == Opcode::Scatter ||
               opcode == Opcode::AllReduceStart) {
        if (!module.shapeOf(self).isTuple()) {
            return {{self, module.top(operands[0])}};
        }
        for (std::size_t number = 0; number < operands.size(); ++number) {
            updates.push_back({module.element(self, number), module.top(operands[number])});
        }
    } else if ((opcode == Opcode::PermuteStart || opcode == Opcode::Collective) &&
               operands.size() == 4 && !module.attribute(operation, "slice_sizes").empty()) {
        // This form of collective-permute is given the array to write to.
        const PositionId result = opcode == Opcode::Collective ? self : module.element(self, 1);
        updates.push_back({result, module.top(operands[1])});
        for (std::size_t number = 0; module.element(result, number); ++number) {
            updates.push_back(
                {module.element(result, number), module.element(module.top(operands[1]), number)});
        }
    }
    std::erase_if(updates, [](const Overwrite& update) { return !update.result || !update.old; });
    return updates;
}

/// Follows an output of a fusion inwards to an update, and what that updates back out.
PositionId operandUpdatedBy(const Module& module, PositionId output, bool seesThroughBitcasts) {
    std::vector<OperationId> fusions{module.positions[output].operation};
    bool hasMetUpdate = false;
    for (PositionId position = acrossFusion(module, output); position;) {
        const OperationId operation = module.positions[position].operation;
        const Opcode opcode = module.opcode(operation);
        if (const PositionId source = module.forwardedFrom(position)) {
            position = source;
        } else if (opcode == Opcode::Alias && seesThroughBitcasts) {
            position = module.samePartOf(module.operands(operation)[0], position);
        } else if (opcode == Opcode::Fusion) {
            fusions.push_back(operation);
            position = acrossFusion(module, position);
        } else if (opcode == Opcode::Parameter && hasMetUpdate) {
            const std::uint32_t number = module.instructions[operation].number;
            const auto operands = module.operands(fusions.back());
            position = number < operands.size() ? module.samePartOf(operands[number], position)
                                                : PositionId();
            fusions.pop_back();
            if (fusions.empty()) {
                return position;
            }
        } else {
            const std::vector<Overwrite> updates = directUpdates(module, operation);
            const auto update = std::ranges::find(updates, position, &Overwrite::result);
            const bool isFirst = !std::exchange(hasMetUpdate, true);
            position = update != updates.end() && isFirst ? update->old : PositionId();
        }
    }
    return {};
}

} // namespace

std::vector<Overwrite> inPlaceUpdates(const Module& module, OperationId operation,
                                      bool seesThroughBitcasts) {
    std::vector<Overwrite> updates = directUpdates(module, operation);
    if (module.opcode(operation) == Opcode::Fusion) {
        for (const PositionId output : module.positionsOf(operation)) {
            if (const PositionId old = operandUpdatedBy(module, output, seesThroughBitcasts)) {
                updates.push_back({output, old});
            }
        }
    }
    return updates;
}

std::vector<Overwrite> donations(const Module& module) {
    const Computation& entry = module.computations[module.entryFunction()];
    std::vector<Overwrite> all =
        readAliases(module, module.outputAliases, entry.root, entry.parameters);
    std::ranges::copy(readAliases(module, module.bufferDonors, entry.root, entry.parameters),
                      std::back_inserter(all));
    return all;
}

std::vector<bool> elementwiseOperands(const Module& module, OperationId operation) {
    const Opcode opcode = module.opcode(operation);
    std::vector<bool> isElementwiseOn(module.operands(operation).size(),
                                      isElementwise(opcode) || opcode == Opcode::Sort);
    if (opcode != Opcode::Fusion) {
        return isElementwiseOn;
    }
    // Something is mixed if any path from it to the root moves its elements. Users come later in
    // the text, so one pass from the end finds out.
    const FunctionId kernel = module.calleesOf(operation).front();
    const auto inside = module.functions[kernel].operations;
    std::vector<bool> isMixed(inside.size());
    for (std::uint32_t offset = inside.size(); offset-- > 0;) {
        const Opcode inner = module.opcode(inside[offset]);
        if (isMixed[offset] || (!isElementwise(inner) && inner != Opcode::Tuple)) {
            for (const OperationId operand : module.operands(inside[offset])) {
                isMixed[operand.value - inside.first] = true;
            }
        }
    }
    const std::vector<OperationId>& parameters = module.computations[kernel].parameters;
    for (std::size_t slot = 0; slot < std::min(parameters.size(), isElementwiseOn.size()); ++slot) {
        isElementwiseOn[slot] = !isMixed[parameters[slot].value - inside.first];
    }
    return isElementwiseOn;
}

PositionId acrossFusion(const Module& module, PositionId position) {
    const OperationId operation = module.positions[position].operation;
    if (module.opcode(operation) == Opcode::Fusion) {
        return module.samePartOf(module.rootOf(operation, 0), position);
    }
    const auto sites = module.callSites[module.computationOf(operation)];
    if (module.opcode(operation) != Opcode::Parameter || sites.empty() ||
        module.opcode(sites.front().caller) != Opcode::Fusion) {
        return {};
    }
    const auto operands = module.operands(sites.front().caller);
    const std::uint32_t number = module.instructions[operation].number;
    return number < operands.size() ? module.samePartOf(operands[number], position) : PositionId();
}

} // namespace fixscope::hlo
