#include "core/analyses/hlo/checks.h"

#include "core/formats/hlo/flow.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

using hlo::Opcode;
using hlo::PositionId;

/// Collects findings from a run with a cell for each position. It goes by the tones of states and
/// by links, which a run that was saved and opened again has too.
class HloFinder {
public:
    explicit HloFinder(const History& history)
        : m_history(history), m_module(history.program().require<hlo::Module>()) {}

    std::vector<Finding> findDead() && {
        for (const FunctionId function : m_module.functions.ids()) {
            const auto operations = m_module.functions[function].operations;
            const auto isLive = [&](OperationId operation) {
                return hasCells(operation) && !isDead(m_module.top(operation));
            };
            const OperationId root = m_module.computations[function].root;
            if (hasCells(root) && m_module.callSites[function].empty() &&
                !m_module.functions[function].isEntryPoint) {
                m_findings.push_back({"unused-computation", root,
                                      "nothing calls %" + m_module.functionName(function),
                                      "Remove the computation.", cell(m_module.top(root))});
            } else if (std::ranges::any_of(operations, isLive)) {
                // Where nothing is live, the finding is the caller.
                for (const OperationId operation : operations) {
                    checkLiveness(operation);
                }
            }
        }
        // Among findings of one weight, a cause comes before the instructions that it leaves dead.
        std::ranges::stable_partition(
            m_findings, [](const Finding& finding) { return finding.kind != "dead-instruction"; });
        return std::move(m_findings);
    }

    std::vector<Finding> findNeedlessMoves() && {
        for (const OperationId operation : m_module.operations.ids()) {
            const Opcode opcode = m_module.opcode(operation);
            if (opcode == Opcode::While && hasCells(operation)) {
                checkInvariants(operation);
            } else if ((opcode == Opcode::Copy || opcode == Opcode::CopyStart) &&
                       hasCells(m_module.operands(operation).front())) {
                checkCopy(operation);
            }
        }
        return std::move(m_findings);
    }

private:
    void checkLiveness(OperationId operation) {
        if (!hasCells(operation)) {
            return;
        }
        const Opcode opcode = m_module.opcode(operation);
        const PositionId top = m_module.top(operation);
        if (opcode == Opcode::Parameter) {
            checkParameter(operation);
        } else if (isDead(top)) {
            add("dead-instruction", top, "is computed, but nothing needs it",
                "Stop computing it. XLA's dce pass removes it unless a loop, a call or a fusion "
                "hides that it is dead.");
            // These only point to buffers that are counted where they are made.
            if (opcode == Opcode::Tuple || opcode == Opcode::GetTupleElement ||
                opcode == Opcode::Alias) {
                m_findings.back().weight = 0;
            }
        } else if (opcode == Opcode::While) {
            addDeadParts(operation, "dead-loop-element", "is carried by the loop, but never needed",
                         "Take it out of the loop's state, with the work that updates it.");
        } else if (opcode == Opcode::Fusion) {
            addDeadParts(operation, "unused-fusion-output",
                         "is written by the fusion, but not read",
                         "Drop the output, so that the kernel neither computes nor stores it.");
        }
    }

    /// A reducer, a branch or a loop has the parameters that its caller dictates.
    void checkParameter(OperationId parameter) {
        const FunctionId function = m_module.computationOf(parameter);
        const auto sites = m_module.callSites[function];
        const auto allCallersAre = [&](Opcode opcode) {
            return std::ranges::all_of(sites, [&](const hlo::CallSite& site) {
                return m_module.opcode(site.caller) == opcode;
            });
        };
        if (!sites.empty() && allCallersAre(Opcode::Fusion)) {
            addDeadParts(
                parameter, "unused-fusion-parameter",
                fmt::format("is passed to {}, but not needed", m_module.name(sites.front().caller)),
                "Drop the operand, so that it need not be kept for this kernel.");
        } else if (allCallersAre(Opcode::Call)) {
            addDeadParts(
                parameter, "unused-parameter",
                fmt::format("is passed to %{}, but not needed", m_module.functionName(function)),
                "Stop passing it.");
        }
    }

    /// A dead tuple is one finding, and not one for each element.
    void addDeadParts(OperationId operation, std::string_view kind, const std::string& complaint,
                      const char* advice) {
        const auto positions = m_module.positionsOf(operation);
        for (PositionId position = positions.front(); positions.contains(position);) {
            const hlo::Shape& shape = m_module.shapeOf(position);
            if (isDead(position) && shape.kind != hlo::Shape::Kind::Token) {
                add(kind, position, complaint, advice);
            }
            position.value += isDead(position) ? shape.nodes : 1;
        }
    }

    /// An element never changes if the body returns the very value that it was given.
    void checkInvariants(OperationId loop) {
        const hlo::Computation& body =
            m_module.computations[m_module.calleesOf(loop)[hlo::Module::bodySlot]];
        if (!hasCells(body.root) || !hasCells(body.parameters.front())) {
            return;
        }
        for (std::uint32_t offset = 0; offset < m_module.positionsOf(loop).size(); ++offset) {
            const PositionId carried = m_module.positionsOf(loop)[offset];
            const PositionId returned = m_module.positionsOf(body.root)[offset];
            if (m_module.shapeOf(carried).kind == hlo::Shape::Kind::Array &&
                holdsSame(m_module.positionsOf(body.parameters.front())[offset], returned)) {
                add("invariant-loop-element", carried, "is carried by the loop, but never changes",
                    "This is how a loop reads a value from outside, and costs nothing unless it is "
                    "copied. If the loop was meant to update it, the update is missing.");
                m_findings.back().cause = cell(returned);
            }
        }
    }

    /// Each call of a shared computation makes other numbers under the same name, so there the
    /// name proves nothing, and the one must be handed straight on to the other.
    bool holdsSame(PositionId given, PositionId returned) {
        const std::vector<Link> before = valuesAt(given);
        const std::vector<Link> after = valuesAt(returned);
        if (before.size() != 1 || after.size() != 1 || before[0].operation != after[0].operation ||
            before[0].label != after[0].label) {
            return false;
        }
        const OperationId maker = before[0].operation;
        return !m_module.computations[m_module.computationOf(maker)].isShared ||
               maker == m_module.positions[given].operation || originOf(returned) == given;
    }

    /// Looks back through tuples and aliases, but not out of the computation.
    PositionId originOf(PositionId position) {
        if (!m_flow) {
            m_flow.emplace(m_module, false);
        }
        while (m_flow->sources(position).size() == 1 &&
               m_module.operations[m_module.positions[position].operation].kind ==
                   OperationKind::Ordinary) {
            position = m_flow->sources(position).front();
        }
        return position;
    }

    void checkCopy(OperationId copy) {
        // Inside a kernel a copy only reorders indices, unless it is what the kernel writes.
        const FunctionId function = m_module.computationOf(copy);
        const hlo::Computation& computation = m_module.computations[function];
        if (!computation.isInControlFlow &&
            (computation.root != copy ||
             m_module.opcode(m_module.callSites[function].front().caller) != Opcode::Fusion)) {
            return;
        }
        const OperationId original = m_module.operands(copy).front();
        const hlo::Shape& from = m_module.shapeOf(original);
        const hlo::Shape& to = m_module.shapeOf(copy);
        const bool changesLayout =
            from.text.ends_with('}') && to.text.ends_with('}') && from.text != to.text;
        m_findings.push_back(
            {"copy", copy,
             fmt::format("{} copies {}{}{}", m_module.name(copy), m_module.name(original),
                         describe(m_module.top(original)),
                         changesLayout ? " into another layout" : ""),
             changesLayout ? "Its producer and its reader want different layouts. Transposing the "
                             "data once, outside the program, may remove it."
                           : "XLA copies a value whose buffer is about to be overwritten while it "
                             "is still needed. Donate arguments, and avoid reading a loop's old "
                             "state after making the new one.",
             cell(m_module.top(original)), from.bytes});
    }

    void add(std::string_view kind, PositionId position, std::string_view complaint,
             const char* advice) {
        const OperationId operation = m_module.positions[position].operation;
        const std::string name = position == m_module.top(operation)
                                     ? m_module.id(operation)
                                     : m_module.positionName(position);
        m_findings.push_back({kind, operation,
                              fmt::format("%{}{} {}", name, describe(position), complaint), advice,
                              cell(position), m_module.shapeOf(position).bytes});
    }

    /// " (f32[8], 32 B)", or nothing if the file gives no shape.
    std::string describe(PositionId position) const {
        const std::string text = m_module.shapes.summary(m_module.positions[position].shape, ", ");
        return text.empty() ? "" : " (" + text + ")";
    }

    bool hasCells(OperationId operation) const {
        const std::size_t count = m_history.cellsOf(operation).size();
        return count != 0 && count == m_module.positionsOf(operation).size();
    }
    CellId cell(PositionId position) const {
        const OperationId operation = m_module.positions[position].operation;
        return m_history.cellsOf(operation)[position.value - m_module.top(operation).value];
    }
    bool isDead(PositionId position) const {
        const Trace& trace = m_history.trace();
        return trace.state(cell(position), trace.finalValues[cell(position)]).tone == Tone::Absent;
    }
    std::vector<Link> valuesAt(PositionId position) const {
        const Trace& trace = m_history.trace();
        return trace.cells[cell(position)].domain->links(trace.finalValues[cell(position)]);
    }

    const History& m_history;
    const hlo::Module& m_module;
    std::optional<hlo::Flow> m_flow;
    std::vector<Finding> m_findings;
};

} // namespace

const Check hloLivenessCheck{
    "dead instructions, dead loop state, and unused outputs and parameters",
    [](const History& history) { return HloFinder(history).findDead(); }};

const Check hloDataflowCheck{
    "copies, and loop state that never changes",
    [](const History& history) { return HloFinder(history).findNeedlessMoves(); }};

} // namespace fixscope
