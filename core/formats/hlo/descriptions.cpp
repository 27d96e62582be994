// What a Module's instructions are to a person, beyond their text.

#include "core/formats/hlo/costs.h"
#include "core/formats/hlo/jax_names.h"
#include "core/formats/hlo/module.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

/// A fusion is of the first of these sorts that it holds.
constexpr std::array byWeight{Category::Communication, Category::Contraction,
                              Category::Reduction,     Category::Memory,
                              Category::Arithmetic,    Category::Rearrangement};

Category ownCategory(const Module& module, OperationId operation) {
    using enum Opcode;
    switch (module.opcode(operation)) {
    case Converting:
    case Elementwise:
    case Select:
        return Category::Arithmetic;
    case Convolution:
    case Dot:
        return Category::Contraction;
    case CustomCall:
        return ownFlops(module, operation) != 0 ? Category::Contraction : Category::Other;
    case BatchNorm:
    case Sort:
    case TopK:
    case Variadic:
        return Category::Reduction;
    case AllReduceDone:
    case RecvDone:
    case TransferDone:
        return Category::Communication;
    case Scatter:
    case UpdateSlice:
        return Category::Memory;
    case Alias:
    case Assemble:
    case Broadcast:
    case Copy:
    case CopyDone:
    case CopyStart:
    case Move:
    case Reverse:
        return Category::Rearrangement;
    case GetTupleElement:
    case Tuple:
        return Category::Plumbing;
    default:
        return isCollective(module, operation) ? Category::Communication : Category::Other;
    }
}

} // namespace

Category Module::category(OperationId operation) const {
    if (opcode(operation) != Opcode::Fusion) {
        return ownCategory(*this, operation);
    }
    const auto* heaviest = byWeight.end();
    for (const OperationId inner : functions[calleesOf(operation).front()].operations) {
        heaviest = std::find(byWeight.begin(), heaviest, ownCategory(*this, inner));
    }
    return heaviest == byWeight.end() ? Category::Other : *heaviest;
}

bool Module::isCommutative(OperationId operation) const {
    constexpr auto names = std::to_array<std::string_view>(
        {"add", "multiply", "maximum", "minimum", "and", "or", "xor", "after-all", "fusion"});
    // The order of a fusion's operands is an accident of fusing, so it tells a reader nothing.
    return std::ranges::find(names, textOf(instructions[operation].mnemonic)) != names.end();
}

std::vector<Property> Module::properties(OperationId operation) const {
    constexpr std::size_t longest = 200;
    std::vector<Property> known;
    const auto add = [&](std::string title, std::string_view text) {
        if (!text.empty()) {
            known.push_back({std::move(title), oneLine(text, longest)});
        }
    };
    if (opcode(operation) == Opcode::Header) {
        return known;
    }
    const Shape& shape = shapeOf(operation);
    add("Shape", shapes.text(instructions[operation].shape, false, longest) +
                     (shape.bytes == 0 ? "" : " · " + bytesText(shape.bytes)));
    add("Layout", shape.text.substr(std::min(shape.text.find('{'), shape.text.size())));
    add("With padding", shape.paddedBytes == shape.bytes ? "" : bytesText(shape.paddedBytes));
    add("Sharding", attribute(operation, "sharding"));

    constexpr std::array sweeps{"", "forward", "backward"};
    add("Pass", sweeps[static_cast<std::size_t>(sweepOf(*this, operation))]);
    for (const auto& [key, value] : attributesOf(operation)) {
        add(std::string(key), key == "metadata" || key == "sharding" ? "" : value);
    }
    return known;
}

std::string Module::scopeTitle(OperationId operation) const {
    return authorsScope(nameScope(operation));
}

/// "Model, backward" for "transpose(jvp(Model))".
std::string Module::levelTitle(std::string_view name) const {
    const bool isBackward = name.starts_with("transpose(");
    if (!isBackward && !name.starts_with("jvp(")) {
        return std::string(name);
    }
    const std::string own = authorsScope(name);
    const std::string sweep = isBackward ? "backward" : "forward";
    return own.empty() ? sweep + " pass" : own + ", " + sweep;
}

std::string Module::regionTitle(OperationId operation) const {
    if (opcode(operation) != Opcode::While) {
        return {};
    }
    const bool isScan = sweepOf(*this, operation) != Sweep::None;
    const std::string title = isScan ? std::string(loopName(*this, operation)) : name(operation);
    const auto trips = tripCount(*this, operation);
    return trips ? fmt::format("{}, {} turn{}", title, *trips, *trips == 1 ? "" : "s") : title;
}

} // namespace fixscope::hlo
