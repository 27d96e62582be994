#include "core/formats/hlo/flow.h"

#include <fmt/format.h>

namespace fixscope::hlo {

Flow::Flow(const Module& module, bool followsUpstream, const Schedule* schedule)
    : m_module(module), m_schedule(schedule), m_isUpstream(followsUpstream),
      m_roles(module.positions.size(), Role::Defines) {
    for (const OperationId operation : module.operations.ids()) {
        const bool runs = schedule == nullptr || schedule->contains(operation);
        if (runs && (!module.isControlFlow(operation) || entersCallees(operation) ||
                     module.opcode(operation) == Opcode::AsyncStart)) {
            describe(operation);
        }
    }
    m_sources = Lists<PositionId, PositionId>(module.positions.size(), [&](auto add) {
        for (const auto& [to, from] : m_connections) {
            add(to, from);
        }
    });
    m_connections = {};
}

bool Flow::entersCallees(OperationId caller) const {
    if (m_schedule == nullptr || !m_module.isControlFlow(caller)) {
        return m_module.isControlFlow(caller);
    }
    return m_isUpstream ? m_schedule->contains(caller) : m_schedule->expands(caller);
}

/// Every position that is not mentioned here defines a value.
void Flow::describe(OperationId operation) {
    using enum Extent;
    const auto operands = m_module.operands(operation);
    const PositionId self = m_module.top(operation);
    const PositionId first = operands.empty() ? PositionId() : m_module.top(operands[0]);
    const auto part = [&](PositionId tuple, std::size_t number) {
        return m_module.element(tuple, number);
    };
    const auto root = [&](std::size_t slot) {
        return m_module.top(m_module.rootOf(operation, slot));
    };
    switch (m_module.opcode(operation)) {
    case Opcode::Alias:
    case Opcode::AllReduceDone:
        return connect(self, first, All);
    case Opcode::Copy:
        return connect(self, first, BelowTop);
    case Opcode::GetTupleElement:
        return connect(self, part(first, m_module.instructions[operation].number), All);
    case Opcode::Tuple:
        for (std::size_t number = 0; number < operands.size(); ++number) {
            connect(part(self, number), m_module.top(operands[number]), All);
        }
        return;

    case Opcode::Select:
        for (std::size_t choice = 1; choice < operands.size(); ++choice) {
            connect(self, m_module.top(operands[choice]), BelowTop);
        }
        return;

    case Opcode::Parameter:
        return describeParameter(operation);
    case Opcode::Call:
        return connect(self, root(0), All);
    case Opcode::While:
        connect(self, first, All, Role::Merges);
        return connect(self, root(Module::bodySlot), All, Role::Merges);
    case Opcode::Conditional:
        for (std::size_t branch = 0; branch + 1 < operands.size(); ++branch) {
            connect(self, root(branch), All, Role::Merges);
        }
        return;

    case Opcode::Send:
        return connect(part(self, 0), first, All);
    case Opcode::RecvDone:
        return connect(part(self, 0), part(first, 0), All);
    case Opcode::CopyStart:
        return connect(part(self, 1), first, All);
    case Opcode::CopyDone:
        return connect(self, part(first, 0), All);
    case Opcode::AsyncStart:
    case Opcode::AsyncUpdate:
    case Opcode::AsyncDone:
        return describeAsyncStage(operation);
    case Opcode::AllGatherStart:
    case Opcode::PermuteStart:
        return describeTransferStart(operation);
    case Opcode::TransferDone:
        return connect(self, part(first, 1), m_module.shapeOf(self).isTuple() ? BelowTop : All);
    default:
        return;
    }
}

/// Nothing flows into a fusion or a reducer. XLA lets nothing flow into a loop inside one, either.
void Flow::describeParameter(OperationId parameter) {
    const FunctionId function = m_module.computationOf(parameter);
    const Computation& computation = m_module.computations[function];
    if (m_isUpstream && computation.isEmbedded && m_schedule == nullptr) {
        if (computation.isInControlFlow) {
            m_module.fail(parameter,
                          fmt::format("XLA's dataflow analysis refuses `{}`, which is called both "
                                      "as control flow and from inside a kernel; the default "
                                      "rules accept it",
                                      m_module.functionName(function)));
        }
        return;
    }
    Role role = Role::Forwards;
    for (const CallSite& site : m_module.callSites[function]) {
        const Opcode caller = m_module.opcode(site.caller);
        if (!m_module.isControlFlow(site.caller) && m_schedule == nullptr) {
            role = Role::DefinesAndForwards;
            break;
        }
        role = caller == Opcode::While || caller == Opcode::Conditional ? Role::Merges : role;
    }
    const PositionId self = m_module.top(parameter);
    for (const CallSite& site : m_module.callSites[function]) {
        if (!entersCallees(site.caller)) {
            continue;
        }
        const OperationId argument =
            m_module.arguments(site)[m_module.instructions[parameter].number];
        connect(self, m_module.top(argument), Extent::All, role);
        if (m_module.opcode(site.caller) == Opcode::While) {
            const OperationId next = m_module.rootOf(site.caller, Module::bodySlot);
            if (next != parameter) {
                connect(self, m_module.top(next), Extent::All, role);
            }
        }
    }
}

/// The result appears at the last stage that binds anything, and later ones hand the state on.
void Flow::describeAsyncStage(OperationId stage) {
    const PositionId self = m_module.top(stage);
    const bool isDone = m_module.opcode(stage) == Opcode::AsyncDone;
    const AsyncCall* call = m_module.asyncCallOf(stage);
    if (call == nullptr || call->lastBinding < stage) {
        const PositionId state = m_module.top(m_module.operands(stage).front());
        return connect(self, isDone ? m_module.element(state, 1) : state, Extent::Arrays);
    }
    const PositionId bound = isDone ? PositionId() : m_module.element(self, 0);
    for (std::size_t number = 0; number < call->arguments.size() &&
                                 call->arguments[number] < stage && m_module.element(bound, number);
         ++number) {
        connect(m_module.element(bound, number), m_module.top(call->arguments[number]),
                Extent::Arrays);
    }
    if (stage == call->lastBinding && entersCallees(call->start)) {
        connect(isDone ? self : m_module.element(self, 1),
                m_module.top(m_module.rootOf(call->start, 0)), Extent::Arrays);
    }
}

/// Element 0 holds on to what is being sent: the one operand, or a tuple of several.
void Flow::describeTransferStart(OperationId start) {
    const auto operands = m_module.operands(start);
    const PositionId sent = m_module.element(m_module.top(start), 0);
    if (!sent || operands.empty()) {
        return;
    }
    if (m_module.shapeOf(sent).structure == m_module.shapeOf(operands[0]).structure) {
        connect(sent, m_module.top(operands[0]), Extent::Leaves);
    } else {
        for (std::size_t number = 0; number < operands.size(); ++number) {
            connect(m_module.element(sent, number), m_module.top(operands[number]), Extent::Leaves);
        }
    }
    if (m_isUpstream && m_module.opcode(start) == Opcode::PermuteStart &&
        m_module.shapeOf(sent).isTuple()) {
        m_roles[sent] = Role::Loses;
    }
}

/// Where the two do not nest alike, nothing can be said to flow, and `to` keeps its own values.
void Flow::connect(PositionId to, PositionId from, Extent extent, Role role) {
    if (!to || !from || m_module.shapeOf(to).structure != m_module.shapeOf(from).structure) {
        return;
    }
    for (const PositionId position : m_module.subtree(to)) {
        const Shape& shape = m_module.shapeOf(position);
        const bool isLeftOut =
            extent == Extent::BelowTop ? position == to : extent != Extent::All && shape.isTuple();
        if (isLeftOut) {
            continue;
        }
        if (m_isUpstream && extent == Extent::Arrays && shape.kind == Shape::Kind::Token) {
            m_roles[position] = Role::Loses;
        } else {
            m_roles[position] = role;
            m_connections.emplace_back(position, from.value + (position.value - to.value));
        }
    }
}

} // namespace fixscope::hlo
