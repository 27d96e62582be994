#include "core/analyses/hlo/dead_work.h"

#include "core/formats/hlo/aliasing.h"
#include "core/formats/hlo/array_size.h"
#include "core/results/unit.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>
#include <set>

namespace fixscope::hlo_liveness {
namespace {

/// Dead work comes in chains, and one change at the end removes a whole chain. So each end is a
/// finding, which claims all that is dead on its account.
class ChainFinder {
public:
    explicit ChainFinder(const History& history)
        : m_dead(history), m_module(m_dead.module), m_costs(m_module),
          m_isClaimed(m_module.positions.size()), m_isCounted(m_module.operations.size()) {
        std::vector<std::pair<CellId, hlo::PositionId>> needs;
        for (const hlo::PositionId position : m_module.positions.ids()) {
            if (m_dead.contains(position)) {
                m_candidates.push_back(position);
                for (const Question& reader : m_dead.readersOf(position)) {
                    needs.emplace_back(reader.cell, position);
                }
            }
        }
        m_needs = {history.trace().cells.size(), [&](auto add) {
                       for (const auto& [reader, needed] : needs) {
                           add(reader, needed);
                       }
                   }};
    }

    /// Readers come later in the text than what they read, so the ends of chains are met first.
    std::vector<Finding> find() && {
        for (const auto check : {&ChainFinder::checkPartOfLive, &ChainFinder::checkInstruction,
                                 &ChainFinder::checkArgument}) {
            for (const hlo::PositionId position : std::views::reverse(m_candidates)) {
                if (!m_isClaimed[position.value] && isOutermost(position) &&
                    m_costs.runs[m_module.computationOf(operationOf(position))] != 0) {
                    (this->*check)(position);
                }
            }
        }
        std::ranges::reverse(m_findings);
        std::ranges::stable_sort(m_findings, std::greater(), &Finding::weight);
        return std::move(m_findings);
    }

private:
    struct Chain {
        std::size_t instructions = 0;
        std::uint64_t bytes = 0;
    };

    void checkPartOfLive(hlo::PositionId position) {
        const OperationId operation = operationOf(position);
        const hlo::Opcode opcode = m_module.opcode(operation);
        if (opcode == hlo::Opcode::While && !m_dead.contains(operation)) {
            add("dead-loop-element", position, "is carried by the loop, but never needed",
                "Take it out of the loop's state, with the work that makes it.");
        } else if (opcode == hlo::Opcode::Fusion && !m_dead.contains(operation)) {
            if (isAliased(operation, position)) {
                claim(position);
            } else {
                add("unused-fusion-output", position, "is written by the fusion, but not read",
                    "Drop the output, so that the kernel neither computes nor stores it.");
            }
        } else if (const hlo::PositionId operand = opcode == hlo::Opcode::Parameter
                                                       ? acrossFusion(m_module, position)
                                                       : hlo::PositionId()) {
            const OperationId fusion =
                m_module.callSites[m_module.computationOf(operation)].front().caller;
            if (m_dead.contains(fusion)) {
                return;
            }
            if (isAliased(fusion, operand)) {
                claim(position);
            } else if (m_dead.readersOf(position).empty()) {
                add("unused-fusion-parameter", position,
                    fmt::format("is passed to `{}`, but not needed", m_module.id(fusion)),
                    "Drop the operand, so that it need not be kept for this kernel.");
            }
        }
    }

    void checkInstruction(hlo::PositionId position) {
        const OperationId operation = operationOf(position);
        if (position == m_module.top(operation) && !isFree(m_module, operation)) {
            add("dead-instruction", position, "is computed, but nothing needs it",
                "Use its result if that was meant, or else stop computing it.");
        }
    }

    /// A donated argument lends its memory to an output, even if nothing reads it.
    void checkArgument(hlo::PositionId position) {
        const OperationId operation = operationOf(position);
        if (m_module.opcode(operation) == hlo::Opcode::Parameter &&
            m_module.functions[m_module.computationOf(operation)].isEntryPoint &&
            !m_donated.contains(position)) {
            add("unused-parameter", position, "is passed to the module, but not needed",
                "Stop passing it.");
        }
    }

    OperationId operationOf(hlo::PositionId position) const {
        return m_module.positions[position].operation;
    }

    /// A dead tuple is one finding, and not one for each element. A token is none.
    bool isOutermost(hlo::PositionId position) const {
        hlo::PositionId outer = m_module.top(operationOf(position));
        while (outer != position && !m_dead.contains(outer)) {
            outer = m_module.element(
                outer, m_module.shapeOf(outer).elementAt(position.value - outer.value).first);
        }
        return outer == position && m_module.shapeOf(position).kind != hlo::Shape::Kind::Token;
    }

    /// An operand that is an output's storage cannot be dropped, and neither can that output or
    /// what makes the operand.
    bool isAliased(OperationId fusion, hlo::PositionId position) const {
        const auto part = m_module.subtree(position);
        return std::ranges::any_of(
            inPlaceUpdates(m_module, fusion), [&](const hlo::Overwrite& update) {
                return part.contains(update.result) || part.contains(update.old);
            });
    }

    Chain claim(hlo::PositionId end) {
        Chain chain;
        const auto own = m_module.subtree(end);
        std::vector<hlo::PositionId> pending(own.begin(), own.end());
        while (!pending.empty()) {
            const hlo::PositionId position = pending.back();
            pending.pop_back();
            const OperationId operation = operationOf(position);
            // Two elements of one loop's state are two findings, even if one feeds the other.
            if (m_isClaimed[position.value] ||
                (operation == operationOf(end) && !own.contains(position))) {
                continue;
            }
            m_isClaimed[position.value] = true;
            const bool isStep =
                m_module.computations[m_module.computationOf(operation)].isInControlFlow;
            if (operation != operationOf(end) && isStep && m_dead.contains(operation) &&
                m_dead.isWork(operation) && !m_isCounted[operation.value]) {
                m_isCounted[operation.value] = true;
                ++chain.instructions;
                chain.bytes = hlo::cappedSum(chain.bytes, m_module.shapeOf(operation).bytes);
            }
            std::ranges::copy(m_needs[m_dead.cell(position)], std::back_inserter(pending));
        }
        return chain;
    }

    void add(std::string_view kind, hlo::PositionId position, std::string_view complaint,
             const char* advice) {
        const OperationId operation = operationOf(position);
        const Chain chain = claim(position);
        const std::string shape = m_module.shapes.summary(m_module.positions[position].shape, ", ");
        std::string message =
            fmt::format("`{}`{} {}",
                        position == m_module.top(operation) ? m_module.id(operation)
                                                            : m_module.positionName(position),
                        shape.empty() ? "" : " (" + shape + ")", complaint);
        if (chain.instructions != 0) {
            message +=
                fmt::format("; {} only for it", countOf(chain.instructions, "more instruction runs",
                                                        "more instructions run"));
        }
        m_findings.push_back(
            {.kind = kind,
             .operation = operation,
             .message = std::move(message),
             .advice = advice,
             .cause = m_dead.cell(position),
             .weight = hlo::cappedSum(m_module.shapeOf(position).bytes, chain.bytes)});
    }

    static std::set<hlo::PositionId> donatedIn(const hlo::Module& module) {
        std::set<hlo::PositionId> donated;
        for (const hlo::Overwrite& donation : hlo::donations(module)) {
            donated.insert({donation.old, module.top(module.positions[donation.old].operation)});
        }
        return donated;
    }

    DeadPositions m_dead;
    const hlo::Module& m_module;
    hlo::Costs m_costs;
    const std::set<hlo::PositionId> m_donated = donatedIn(m_module);
    std::vector<hlo::PositionId> m_candidates;
    /// What each dead position would have needed, of that which is dead too.
    Lists<CellId, hlo::PositionId> m_needs;
    std::vector<bool> m_isClaimed;
    std::vector<bool> m_isCounted;
    std::vector<Finding> m_findings;
};

} // namespace

const Check check{"dead instructions, dead loop state, and unused outputs and parameters",
                  [](const History& history) { return ChainFinder(history).find(); }};

} // namespace fixscope::hlo_liveness
