#include "core/analyses/hlo/memory/wording.h"

#include "core/formats/hlo/jax_names.h"
#include "core/results/unit.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope::hlo_memory {
namespace {

constexpr std::size_t mostListed = 3;
constexpr std::size_t longestName = 80;

} // namespace

std::string sizeText(std::uint64_t bytes) {
    return amountText(bytes, Unit::Bytes);
}

std::string quotedName(const hlo::Module& module, OperationId operation) {
    const bool isParameter = module.opcode(operation) == Opcode::Parameter;
    return '`' +
           oneLine(isParameter ? argumentName(module, operation) : module.nameOf(operation),
                   longestName) +
           '`';
}

std::string lineText(const hlo::Module& module, OperationId operation,
                     std::string_view preposition) {
    const SourcePosition source = module.source(operation);
    return source ? fmt::format(" {} line {}", preposition, source.line) : "";
}

std::string loopText(const hlo::Module& module, OperationId loop) {
    if (sweepOf(module, loop) != hlo::Sweep::None) {
        return "the " + std::string(loopName(module, loop));
    }
    return "the loop" +
           (module.source(loop) ? lineText(module, loop, "on") : ' ' + quotedName(module, loop));
}

std::string listText(const std::vector<std::string>& items) {
    const std::size_t shown = items.size() > mostListed + 1 ? mostListed : items.size();
    std::string text;
    for (std::size_t item = 0; item < shown; ++item) {
        text += (item == 0 ? "" : item + 1 == items.size() ? " and " : ", ") + items[item];
    }
    return shown == items.size() ? text : fmt::format("{} and {} more", text, items.size() - shown);
}

std::string_view wholeArgument(const hlo::Module& module, OperationId parameter) {
    const std::string_view name = argumentName(module, parameter);
    return name == module.nameOf(parameter) ? name : name.substr(0, name.find_first_of("[."));
}

std::string regionText(const ValueTable& values, OperationId operation) {
    if (const OperationId loop = values.schedule.loopAround(operation)) {
        return loopText(values.module, loop);
    }
    constexpr std::array<const char*, 3> names{"", "the forward pass", "the backward pass"};
    return names[static_cast<std::size_t>(sweepOf(values.module, operation))];
}

std::string capitalised(std::string text) {
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z') {
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    }
    return text;
}

} // namespace fixscope::hlo_memory
