// Finds the arguments that the module returns updated, and that could lend it their memory.

#include "core/analyses/hlo/memory/checks.h"
#include "core/analyses/hlo/memory/wording.h"
#include "core/formats/hlo/aliasing.h"
#include "core/results/unit.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>

namespace fixscope::hlo_memory {
namespace {

/// The positions whose elements an instruction changes one by one, or in place, to make a value.
std::vector<PositionId> earlierForms(const ValueTable& values, ValueId value) {
    const hlo::Module& module = values.module;
    const OperationId maker = values.makerOf(value);
    const auto sources = values.dataflow().flow.sources(values.positionOf(value));
    std::vector<PositionId> forms(sources.begin(), sources.end());
    if (forms.empty()) {
        const std::vector<bool> isElementwise = elementwiseOperands(module, maker);
        for (std::size_t slot = 0; slot < isElementwise.size(); ++slot) {
            if (isElementwise[slot]) {
                forms.push_back(module.top(module.operands(maker)[slot]));
            }
        }
        for (const auto [result, old] : inPlaceUpdates(module, maker)) {
            if (result == values.positionOf(value)) {
                forms.push_back(old);
            }
        }
    }
    return forms;
}

/// XLA pairs a donated argument with any output of its shape. But a gradient has the shape of the
/// weights too, and its caller still needs those. So an argument counts only if an output is a
/// later form of it.
std::vector<ValueId> updatedArguments(const ValueTable& values, std::vector<ValueId> pending) {
    std::vector<bool> isSeen(values.ids().size());
    std::vector<ValueId> arguments;
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        if (isSeen[value.value]) {
            continue;
        }
        isSeen[value.value] = true;
        if (values.isArgument(value) && !values.isDonated(value)) {
            arguments.push_back(value);
        }
        for (const PositionId form : earlierForms(values, value)) {
            const ValueId earlier = values.firstAt(form);
            if (earlier && values.shapeOf(earlier).count == values.shapeOf(value).count) {
                pending.push_back(earlier);
            }
        }
    }
    std::ranges::sort(arguments);
    return arguments;
}

} // namespace

void findUndonated(const Usage& usage, std::span<const Copy> copies,
                   std::vector<Finding>& findings) {
    const ValueTable& values = usage.values;
    const hlo::Module& module = values.module;
    const auto typeOf = [&](ValueId value) {
        const std::string_view text = values.shapeOf(value).text;
        return text.substr(0, text.find(']'));
    };
    std::set<ValueId> lent;
    for (const Stay& stay : usage.stays) {
        if (stay.kind == Stay::Kind::Argument) {
            lent.insert(stay.buffer);
        }
    }
    std::multimap<std::string_view, StayId> outputs;
    std::vector<ValueId> results;
    for (const StayId id : usage.stays.ids()) {
        if (const Stay& stay = usage.stays[id]; stay.isReturned && !lent.contains(stay.buffer)) {
            outputs.emplace(typeOf(stay.last), id);
            results.push_back(stay.last);
        }
    }

    std::vector<StayId> spared;
    std::vector<std::pair<std::string_view, std::uint64_t>> wholes;
    std::uint64_t bytes = 0;
    for (const ValueId argument : updatedArguments(values, std::move(results))) {
        const auto output = outputs.find(typeOf(argument));
        if (output == outputs.end()) {
            continue;
        }
        spared.push_back(output->second);
        const std::string_view whole = wholeArgument(module, values.makerOf(argument));
        if (wholes.empty() || wholes.back().first != whole) {
            wholes.emplace_back(whole, 0);
        }
        wholes.back().second += usage.stays[output->second].bytes;
        bytes += usage.stays[output->second].bytes;
        outputs.erase(output);
    }
    if (bytes < leastCost) {
        return;
    }
    // A step counter beside the weights is not worth a mention.
    std::vector<std::string> names;
    for (const auto& [name, size] : wholes) {
        if (size >= std::min(leastCost, bytes / wholes.size())) {
            names.push_back(fmt::format("`{}`", name));
        }
    }
    const Stay& largest = usage.largestOf(spared);
    const auto copied = static_cast<std::uint64_t>(
        std::ranges::count(copies, Copy::Reason::UndonatedArgument, &Copy::reason));
    const bool isOne = names.size() == 1;
    findings.push_back(
        {.kind = "undonated-argument",
         .operation = largest.author,
         .message = fmt::format("{} {} returned updated but not donated, so {} is held twice{}",
                                listText(names), isOne ? "is" : "are", sizeText(bytes),
                                copied == 0 ? "" : ", with " + countOf(copied, "copy", "copies")),
         .advice = fmt::format(
             "Donate {} with `donate_argnames`, if the caller has no more use for the old {}. {}",
             listText(names), isOne ? "one" : "ones", savingText(usage.savingWithout(spared))),
         .cause = usage.cellOf(largest),
         .weight = bytes});
}

} // namespace fixscope::hlo_memory
