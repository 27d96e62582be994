#include "core/analyses/hlo/memory/authors.h"

#include "core/formats/hlo/aliasing.h"
#include "core/formats/hlo/jax_names.h"

#include <ranges>

namespace fixscope::hlo_memory {

Authors::Credit Authors::of(PositionId position) {
    // Each position on the way is credited to itself at first, which also ends a way round a loop.
    std::vector<std::pair<PositionId, bool>> path;
    for (PositionId at = position; at && !m_credits[at].author;) {
        const OperationId operation = m_module.positions[at].operation;
        const auto operands = m_module.operands(operation);
        m_credits[at] = {operation, bool(m_module.source(operation))};
        const PositionId from = movedFrom(at);
        path.emplace_back(at, bool(from));
        // What XLA made, such as the first stage of a reduction, has no line. Its operand has.
        const bool borrowsLine = !from && !m_credits[at].hasSource && !operands.empty();
        at = borrowsLine ? m_module.top(operands[0]) : from;
        if (at && m_credits[at].author) {
            path.emplace_back(at, false);
            break;
        }
    }
    for (std::size_t step = path.size(); step-- > 1;) {
        const Credit earlier = m_credits[path[step].first];
        const auto [at, isMoved] = path[step - 1];
        Credit& credit = m_credits[at];
        const OperationId operation = m_module.positions[at].operation;
        const bool isGiven = m_module.operands(earlier.author).empty();
        if (earlier.hasSource || (isMoved && !credit.hasSource && !isGiven)) {
            credit.author = earlier.author;
            credit.hasSource = earlier.hasSource;
        }
        credit.crossesTurn =
            isMoved && (earlier.crossesTurn ||
                        (m_module.opcode(operation) == Opcode::Parameter && m_values.madeAt(at)));
    }
    return m_credits[position];
}

OperationId Authors::originalOf(OperationId operation) {
    if (sweepOf(m_module, operation) != hlo::Sweep::Backward ||
        !isCheckpointed(m_module, operation)) {
        return operation;
    }
    if (m_originals.empty()) {
        m_originals.emplace("", OperationId());
        for (const OperationId forward : m_module.operations.ids()) {
            if (sweepOf(m_module, forward) == hlo::Sweep::Forward && m_module.source(forward)) {
                OperationId& known =
                    m_originals.try_emplace(nameInLayer(m_module, forward), forward).first->second;
                known = known && m_module.source(known).line == m_module.source(forward).line
                            ? known
                            : OperationId();
            }
        }
    }
    const auto found = m_originals.find(nameInLayer(m_module, operation));
    return found != m_originals.end() && found->second ? found->second : operation;
}

PositionId Authors::movedFrom(PositionId position) const {
    const OperationId operation = m_module.positions[position].operation;
    const auto operands = m_module.operands(operation);
    if (const ValueId value = m_values.firstAt(position);
        value && m_values.positionOf(value) != position) {
        return m_values.positionOf(value);
    }
    // Of the paths that meet at a loop, the last comes from its body.
    if (const auto sources = m_values.dataflow().flow.sources(position); !sources.empty()) {
        return sources.back();
    }
    switch (m_module.opcode(operation)) {
    case Opcode::Fusion:
    case Opcode::Parameter:
        return acrossFusion(m_module, position);
    case Opcode::UpdateSlice:
        return operands.size() < 2 ? PositionId() : m_module.top(operands[1]);
    case Opcode::Alias:
    case Opcode::Copy:
    case Opcode::Move:
    case Opcode::Reverse:
        return operands.empty() ? PositionId() : m_module.samePartOf(operands[0], position);
    case Opcode::CopyStart:
        return m_module.top(operands[0]);
    default:
        return m_module.forwardedFrom(position);
    }
}

} // namespace fixscope::hlo_memory
