#include "core/analyses/divergence/equations.h"

#include "core/analyses/divergence/rules.h"

namespace fixscope::divergence {

Equations::Equations(Board& board)
    : m_board(board), m_module(board.module), m_flow(board.flow), m_control(board.control),
      m_origins(board.module, board.flow.calls, board.isUpstream) {}

const Equation& Equations::of(const Subject& subject) {
    const auto& [site, aspect] = subject;
    const Control::OfFunction& function =
        m_control.functions[m_flow.contexts[site.context].function];
    m_equation.inputs.clear();
    m_equation.ceiling = Level::Divergent;
    startAt(Level::Uniform, aspect == Aspect::Own ? allUniform : samePath);
    if (aspect == Aspect::Paths) {
        addInfluences(site.context, m_control.blocks[blockOf(site)].paths, blockOf(site));
    } else if (aspect == Aspect::ReturnPaths) {
        addInfluences(site.context, function.returnPaths, {});
    } else if (aspect == Aspect::Kills) {
        addInfluences(site.context, function.kills, {});
    } else if (aspect == Aspect::AfterCall) {
        ofCallReturn(site);
    } else if (!m_board.isUpstream && m_flow.passesOn(site)) {
        ofPhi(site);
    } else if (site.version) {
        ofStore(site);
    } else if (m_module.operations[site.operation].kind == OperationKind::Label) {
        ofBlock(site.context, blockOf(site));
    } else if (m_flow.callee(site)) {
        startAt(Level::Uniform, noResult);
    } else if (!m_flow.versions.readBy(site.operation).empty()) {
        ofLoad(site);
    } else {
        ofValue(site);
    }
    return m_equation;
}

/// A result is as divergent as its operands. Upstream counts a phi's blocks among them.
void Equations::ofValue(const Site& site) {
    const Origin origin = m_origins.of(site.operation);
    const Rule& plain = origin.operands.empty() ? noOperands : operandsUniform;
    startAt(origin.level, origin.rule == nullptr ? plain : *origin.rule, origin.about);
    m_equation.ceiling = origin.ceiling;
    for (const OperationId operand : origin.operands) {
        const bool isLabel = m_module.operations[operand].kind == OperationKind::Label;
        const Rule& rule = isLabel                              ? pathRaises
                           : origin.about                       ? indexRaises
                           : origin.ceiling != Level::Divergent ? spreadsOne
                                                                : operandRaises;
        addUse({site.context, operand}, blockOf(site), rule, origin.about);
    }
    if (origin.isCollective && m_control.mayRunApart) {
        m_equation.inputs.push_back(
            {m_board.controlAt(site.context, site.operation), {}, &runsApart});
    }
}

void Equations::ofLoad(const Site& load) {
    const auto versions = m_flow.versions.readBy(load.operation);
    const OperationId variable = m_flow.variableOf(versions.front());
    for (const flow::VersionId version : versions) {
        addUse(m_flow.site(load.context, version), blockOf(load), readsVariable, variable);
    }
    const OperationId pointer = m_module.operands(load.operation).front();
    if (pointer != variable) {
        addUse({load.context, pointer}, blockOf(load), indexRaises, variable);
    }
}

/// Control does not come into it. A store that only some invocations make shows at the next merge.
void Equations::ofStore(const Site& version) {
    const auto operands = m_module.operands(version.operation);
    const OperationId variable = m_flow.variableOf(version.version);
    const bool isReturn = m_module.role(version.operation) == Storage::Role::Return;
    addUse({version.context, operands[isReturn ? 0 : 1]}, blockOf(version), stored, variable);
    for (const flow::VersionId before : m_flow.versions.inputs(version.version)) {
        addUse(m_flow.site(version.context, before), blockOf(version), passedOn, variable);
        addUse({version.context, operands[0]}, blockOf(version), indexRaises, variable);
    }
}

/// A phi is as divergent as what comes in, and as the choice of where it comes from.
void Equations::ofPhi(const Site& phi) {
    const flow::Way way = m_flow.wayInto(phi);
    const OperationId variable = phi.version ? m_flow.variableOf(phi.version) : phi.operation;
    const std::size_t count = m_flow.incomingCount(phi);
    flow::SiteId first;
    bool hasChoice = false;
    for (std::size_t position = 0; position < count; ++position) {
        const auto [value, edge, block] = m_flow.incoming(phi, position);
        if (value.operation && (edge ? m_control.isLive(edge) : m_control.blocks[block].runs)) {
            const BlockId user = way == flow::Way::Callers ? block
                                 : way == flow::Way::Edges ? blockOf(phi)
                                                           : BlockId();
            addUse(value, user, passedOn, variable);
            if (const flow::SiteId id = m_flow.id(value); id != m_flow.id(phi)) {
                hasChoice |= first && first != id;
                first = id;
            }
        }
    }
    if (!hasChoice) {
        return;
    }
    const FunctionId function = m_flow.contexts[phi.context].function;
    if (way == flow::Way::Edges && !m_control.blocks[blockOf(phi)].paths.empty()) {
        add({{phi.context, m_module.label(blockOf(phi))}, Aspect::Paths}, pathDecides, variable);
    } else if (way == flow::Way::Returns && !m_flow.contexts[phi.context].isRoot() &&
               !m_control.functions[function].returnPaths.empty()) {
        add({{phi.context, phi.operation}, Aspect::ReturnPaths}, pathDecides, variable);
    }
}

void Equations::ofBlock(ContextId id, BlockId block) {
    const auto influences = m_control.blocks[block].reaching;
    const flow::Context& context = m_flow.contexts[id];
    startAt(Level::Uniform, !m_board.isUpstream  ? together
                            : influences.empty() ? unconditional
                                                 : branchesUniform);
    if (block == m_module.functions[context.function].blocks.front()) {
        for (const Site& call : context.callers) {
            if (m_control.blocks[blockOf(call)].runs) {
                m_equation.inputs.push_back(
                    {m_board.controlAt(call.context, call.operation), call.operation, &calledFrom});
            }
        }
        // An exported function is taken to be called by all at once, or all of it would be flagged.
        if (context.isRoot() && m_flow.calls.isOpen(context.function) &&
            !m_module.isExported(context.function)) {
            startAt(Level::Divergent, fromOutside);
        }
    }
    addInfluences(id, influences, {});
}

/// A call is no point of reconvergence, unless the module asks for that. Even then the invocations
/// that it killed are gone.
void Equations::ofCallReturn(const Site& call) {
    startAt(Level::Uniform, together);
    m_equation.inputs.push_back({m_board.controlAt(call.context, call.operation), {}, &beforeCall});
    const ContextId callee = m_flow.callee(call);
    const OperationId called = m_module.operands(call.operation).front();
    if (!callee) {
        if (m_control.isStructured) {
            startAt(Level::Divergent, callNotFollowed, called);
        }
        return;
    }
    addKills(call);
    for (const BlockId block : m_flow.versions.returns(m_flow.contexts[callee].function)) {
        if (!m_control.callsReconverge && m_control.blocks[block].runs) {
            m_equation.inputs.push_back(
                {m_board.controlAt(callee, m_module.terminator(block)), called, &leftApart});
        }
    }
}

void Equations::startAt(Level level, const Rule& rule, OperationId about) {
    m_equation.level = level;
    m_equation.rule = &rule;
    m_equation.about = about;
}

void Equations::add(const Subject& subject, const Rule& rule, OperationId about) {
    m_equation.inputs.push_back({m_board.cell(subject), about, &rule});
}

void Equations::addUse(const Site& value, BlockId user, const Rule& rule, OperationId about) {
    add({value}, rule, about);
    addLoopsLeft(value, user);
}

/// Invocations that leave a loop at different iterations each keep the value of their own last.
void Equations::addLoopsLeft(const Site& value, BlockId user) {
    const BlockId maker = blockOf(value);
    if (!maker || m_module.blocks[maker].function != m_flow.contexts[value.context].function) {
        return;
    }
    for (BlockId loop = m_control.blocks[maker].loop; loop && !m_control.isInLoop(user, loop);
         loop = m_control.blocks[loop].outerLoop) {
        if (!m_control.blocks[loop].paths.empty()) {
            add({{value.context, m_module.label(loop)}, Aspect::Paths}, leavesLoop,
                value.version ? m_flow.variableOf(value.version) : value.operation);
        }
    }
}

void Equations::addInfluences(ContextId context, IndexRange<InfluenceId> influences, BlockId user) {
    for (const InfluenceId id : influences) {
        const auto [kind, block, rule, escalates, isSecondary] = m_control.influences[id];
        const OperationId label = m_module.label(block);
        const OperationId terminator = m_module.terminator(block);
        if (kind == Influence::Kind::Control) {
            m_equation.inputs.push_back(
                {m_board.controlAt(context, terminator), label, rule, escalates, isSecondary});
        } else if (kind == Influence::Kind::Kills) {
            for (const flow::CallId call : m_flow.calls.callsIn(block)) {
                addKills({context, m_flow.calls.calls[call].operation});
            }
        } else if (spirv::findOpcode(m_module.opcode(terminator)) == nullptr) {
            startAt(Level::Divergent, opaqueBranch, label);
        } else if (const OperationId condition = m_module.condition(block)) {
            m_equation.inputs.push_back(
                {m_board.cell({{context, condition}}), label, rule, escalates});
            addLoopsLeft({context, condition}, user ? user : block);
        }
    }
}

void Equations::addKills(const Site& call) {
    const ContextId callee = m_flow.callee(call);
    const FunctionId function = m_flow.contexts[callee].function;
    if (!m_control.functions[function].kills.empty()) {
        const OperationId header = m_module.functions[function].header;
        add({{callee, header}, Aspect::Kills}, someAreKilled, header);
    }
}

} // namespace fixscope::divergence
