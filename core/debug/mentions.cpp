#include "core/debug/mentions.h"

#include "core/debug/facts.h"
#include "core/ir/storage.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

/// Of the operations on one line, only this many are looked at.
constexpr std::size_t mostOnALine = 2000;

} // namespace

CellId LineMention::highestAt(const History& history, Moment moment) const {
    CellId highest;
    for (const OperationId value : values) {
        const CellId cell = highestCell(history, value, moment);
        if (!highest || history.toneAt(cell, moment) > history.toneAt(highest, moment)) {
            highest = cell;
        }
    }
    return highest;
}

std::vector<LineMention> mentionsIn(const History& history,
                                    std::span<const OperationId> operations) {
    const Program& program = history.program();
    const auto* storage = program.as<Storage>();
    std::vector<LineMention> mentions;
    const auto add = [&](std::string_view spelled, bool isOutcome, OperationId value) {
        if (!value || shownCells(history, value).empty()) {
            return;
        }
        const std::string name(spelled.substr(0, spelled.find('[')));
        const auto found = std::ranges::find_if(mentions, [&](const LineMention& known) {
            return known.name == name && known.isOutcome == isOutcome;
        });
        (found == mentions.end() ? mentions.emplace_back(name, isOutcome) : *found)
            .values.push_back(value);
    };
    operations = operations.first(std::min(operations.size(), mostOnALine));
    for (const OperationId operation : operations) {
        const BlockId block = program.operations[operation].block;
        const auto operands = program.operands(operation);
        if (const auto mention = mentionOf(program, operation)) {
            if (!mention->name.empty()) {
                add(mention->name, mention->kind == Mention::Kind::Assignment, mention->value);
            }
        } else if (storage != nullptr && storage->role(operation) == Storage::Role::Return &&
                   !operands.empty()) {
            add("return", true, operands[0]);
        } else if (block && program.hasControlFlow() && operation == program.terminator(block)) {
            add("branch", true, program.condition(block));
        }
    }
    // A line that does none of those comes to the last value that it computes.
    for (const OperationId operation : std::views::reverse(operations)) {
        const OperationKind kind = program.operations[operation].kind;
        const bool isComputed = kind != OperationKind::Annotation &&
                                kind != OperationKind::Variable &&
                                (kind != OperationKind::Label || operations.size() == 1) &&
                                (kind != OperationKind::Call || storage == nullptr);
        if (isComputed && std::ranges::none_of(mentions, &LineMention::isOutcome)) {
            add({}, true, operation);
        }
    }
    return mentions;
}

std::vector<Holding> holdingsOf(const History& history, std::span<const OperationId> mentions,
                                Moment moment) {
    std::vector<Holding> holdings;
    std::optional<Holding> highestRead;
    const auto toneOf = [&](const Holding& holding) {
        return history.toneAt(holding.cell, moment);
    };
    for (const OperationId operation : mentions) {
        const Mention mention = *mentionOf(history.program(), operation);
        // A literal has no place of its own, so the fact that the assignment leaves tells more.
        const auto own = history.cellsOf(operation);
        const bool isLiteral =
            !history.program().operations[mention.value].block && own.size() == 1;
        const CellId ofValue = highestCell(history, mention.value, moment);
        const Holding holding{operation,
                              (isLiteral || !ofValue) && !own.empty() ? own.front() : ofValue,
                              mention.kind};
        if (holding.cell && mention.kind == Mention::Kind::Assignment) {
            holdings.push_back(holding);
        } else if (holding.cell && (!highestRead || toneOf(holding) > toneOf(*highestRead))) {
            highestRead = holding;
        }
    }
    if (highestRead && std::ranges::all_of(holdings, [&](const Holding& assigned) {
            return toneOf(assigned) < toneOf(*highestRead);
        })) {
        holdings.push_back(*highestRead);
    }
    return holdings;
}

} // namespace fixscope
