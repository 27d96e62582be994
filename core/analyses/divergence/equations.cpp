#include "core/analyses/divergence/equations.h"

#include "core/analyses/divergence/rules.h"
#include "core/analyses/divergence/settled_reads.h"

#include <algorithm>

namespace fixscope::divergence {

namespace {

const Rule& ruleFor(const Origin& origin) {
    const Level level = origin.level.promised;
    switch (origin.kind) {
    case Origin::Kind::Computed:
        return origin.operands.empty() ? noOperands : operandsUniform;
    case Origin::Kind::Collective:
        return origin.ceiling != Level::Divergent ? operandsUniform
               : level == Level::Quad             ? sharedInQuad
                                                  : sharedInGroup;
    case Origin::Kind::Atomic:
        return atomic;
    case Origin::Kind::OwnResult:
        return ownResult;
    case Origin::Kind::UnknownInstruction:
        return opaque;
    case Origin::Kind::UnknownCall:
        return callNotFollowed;
    case Origin::Kind::BuiltIn:
        return level == Level::Uniform     ? builtInUniform
               : level == Level::Subgroup  ? builtInPerSubgroup
               : level == Level::Primitive ? builtInPerPrimitive
                                           : builtInOwn;
    case Origin::Kind::Input:
        return readsInput;
    case Origin::Kind::FlatInput:
        return readsFlat;
    case Origin::Kind::ReadOnly:
        return readsConstant;
    case Origin::Kind::AssumedShared:
        return readsShared;
    case Origin::Kind::Writable:
        return readsWritable;
    case Origin::Kind::Volatile:
        return readsVolatile;
    case Origin::Kind::Unwritten:
        return readsUnwritten;
    case Origin::Kind::Workgroup:
        return level == Level::Uniform ? readsSettled : readsWritable;
    case Origin::Kind::OwnMemory:
        return readsOwn;
    case Origin::Kind::Escaped:
        return readsEscaped;
    default:
        return readsUnknown;
    }
}

} // namespace

Equations::Equations(Cells& cells)
    : m_cells(cells), m_program(cells.program), m_flow(cells.flow), m_control(cells.control),
      m_settledReads(cells.isUpstream ? std::vector<sparse::SiteId>()
                                      : settledReads(m_flow, *cells.model)) {}

const Equation& Equations::of(const Site& site) {
    const Control::OfFunction& function =
        m_control.functions[m_flow.contexts[site.context].function];
    m_equation.inputs.clear();
    m_equation.ceiling = Level::Divergent;
    startAt(Level::Uniform,
            site.aspect == 0 || site.aspect == aspect::operands ? allUniform : samePath);
    if (site.aspect == aspect::paths) {
        addInfluences(site.context, m_control.blocks[blockOf(site)].paths, blockOf(site));
    } else if (site.aspect == aspect::returnPaths) {
        addInfluences(site.context, function.returnPaths, {});
    } else if (site.aspect == aspect::kills) {
        addInfluences(site.context, function.kills, {});
    } else if (site.aspect == aspect::operands) {
        for (const OperationId operand :
             m_cells.model->operandRequirement(site.operation).operands) {
            addUse({{site.context, operand}, {}, userAt(site)}, passedOn);
        }
    } else if (site.aspect == aspect::afterCall) {
        ofCallReturn(site);
    } else if (!m_cells.isUpstream && m_flow.passesOn(site)) {
        ofPhi(site);
    } else if (site.version) {
        ofStore(site);
    } else if (m_program.operations[site.operation].kind == OperationKind::Label) {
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
    Origin origin = m_cells.model->origin(site.operation);
    if (origin.kind == Origin::Kind::Workgroup &&
        std::ranges::binary_search(m_settledReads, m_flow.id(site))) {
        origin.level = Level::Uniform;
    }
    startAt(origin.level, ruleFor(origin), origin.about);
    m_equation.ceiling = origin.ceiling;
    MemberPath path;
    if (const OperationId whole = m_cells.model->memberSource(site.operation, path)) {
        return addMember({{site.context, whole}, std::move(path), userAt(site)}, operandRaises);
    }
    for (const OperationId operand : origin.operands) {
        const bool isLabel = m_program.operations[operand].kind == OperationKind::Label;
        const Rule& rule = isLabel                              ? pathRaises
                           : origin.about                       ? indexRaises
                           : origin.ceiling != Level::Divergent ? spreadsOne
                                                                : operandRaises;
        addUse({{site.context, operand}, {}, userAt(site)}, rule, origin.about);
    }
    if (origin.kind == Origin::Kind::Collective && m_control.mayRunApart) {
        m_equation.inputs.push_back(
            {m_cells.controlAt(site.context, site.operation), {}, &runsApart, Weight::OnPaper});
    }
}

void Equations::ofLoad(const Site& load) {
    const auto versions = m_flow.versions.readBy(load.operation);
    const OperationId variable = m_flow.variableOf(versions.front());
    for (const sparse::VersionId version : versions) {
        addUse({m_flow.site(load.context, version), {}, userAt(load)}, readsVariable, variable);
    }
    const OperationId pointer = m_program.operands(load.operation).front();
    if (pointer != variable) {
        addUse({{load.context, pointer}, {}, userAt(load)}, indexRaises, variable);
    }
}

/// Control does not come into it. A store that only some invocations make shows at the next merge.
void Equations::ofStore(const Site& version) {
    const auto operands = m_program.operands(version.operation);
    const OperationId variable = m_flow.variableOf(version.version);
    const bool isReturn = m_flow.storage->role(version.operation) == Storage::Role::Return;
    // A slot gets only its own member of a composite.
    MemberPath path = m_flow.variables.path(m_flow.versions[version.version].slot);
    const std::size_t depth = isReturn ? 0 : m_flow.variables.address(operands[0]).indices.size();
    path.erase(path.begin(),
               path.begin() + static_cast<std::ptrdiff_t>(std::min(depth, path.size())));
    addMember({{version.context, operands[isReturn ? 0 : 1]}, std::move(path), userAt(version)},
              stored, variable);
    for (const sparse::VersionId before : m_flow.versions.inputs(version.version)) {
        addUse({m_flow.site(version.context, before), {}, userAt(version)}, passedOn, variable);
        addUse({{version.context, operands[0]}, {}, userAt(version)}, indexRaises, variable);
    }
}

/// A phi is as divergent as what comes in, and as the choice of where it comes from.
void Equations::ofPhi(const Site& phi) {
    m_pending.clear();
    expandPhi({phi, {}, {}}, m_pending);
    const auto choiceCount = std::ssize(m_equation.inputs);
    for (const Use& use : m_pending) {
        addUse(use, passedOn, phi.version ? m_flow.variableOf(phi.version) : phi.operation);
    }
    // A value that differs of itself is the plainer reason, so the choice is read last.
    std::ranges::rotate(m_equation.inputs, m_equation.inputs.begin() + choiceCount);
}

void Equations::expandPhi(const Use& use, std::vector<Use>& uses) {
    const Site& phi = use.value;
    const sparse::Way way = m_flow.wayInto(phi);
    const OperationId variable = phi.version ? m_flow.variableOf(phi.version) : phi.operation;
    const std::size_t count = m_flow.incomingCount(phi);
    sparse::SiteId first;
    bool hasChoice = false;
    for (std::size_t position = 0; position < count; ++position) {
        const auto [value, edge, block] = m_flow.incoming(phi, position);
        if (!value.operation ||
            !(edge ? m_control.isLive(edge) && m_cells.constants.isTaken(value.context, edge)
                   : m_cells.runs(value.context, block))) {
            continue;
        }
        const User user = way == sparse::Way::Callers
                              ? userAt(m_flow.contexts[phi.context].callers[position])
                          : way == sparse::Way::Edges
                              ? User{blockOf(phi), m_program.terminator(m_program.edges[edge].from)}
                          : way == sparse::Way::Returns ? User{{}, m_program.terminator(block)}
                                                        : User();
        uses.push_back({value, use.path, user, use.isRepacked});
        if (const sparse::SiteId id = m_flow.id(value);
            id != m_flow.id(phi) &&
            (value.version || !m_control.model.isUndefined(value.operation))) {
            hasChoice |= first && first != id;
            first = id;
        }
    }
    const FunctionId function = m_flow.contexts[phi.context].function;
    if (hasChoice && way == sparse::Way::Edges && !m_control.blocks[blockOf(phi)].paths.empty()) {
        // Invocations go round a plain loop in step, though only maximal reconvergence promises it.
        const bool isInStep = m_control.blocks[blockOf(phi)].isPlainLoop;
        if (!isInStep ||
            (m_control.model.isStructured && m_control.model.promised != Level::Divergent)) {
            add({phi.context, m_program.label(blockOf(phi)), {}, aspect::paths}, pathDecides,
                variable);
            m_equation.inputs.back().weight = isInStep ? Weight::OnPaper : Weight::Plain;
        }
    } else if (hasChoice && way == sparse::Way::Returns && !m_flow.contexts[phi.context].isRoot() &&
               !m_control.functions[function].returnPaths.empty()) {
        add({phi.context, phi.operation, {}, aspect::returnPaths}, pathDecides, variable);
    }
}

void Equations::ofBlock(ContextId id, BlockId block) {
    const auto influences = m_control.blocks[block].reaching;
    const sparse::Context& context = m_flow.contexts[id];
    startAt(Level::Uniform, !m_cells.isUpstream  ? together
                            : influences.empty() ? unconditional
                                                 : branchesUniform);
    if (block == m_program.functions[context.function].blocks.front()) {
        for (const Site& call : context.callers) {
            if (m_cells.runs(call.context, blockOf(call))) {
                m_equation.inputs.push_back(
                    {m_cells.controlAt(call.context, call.operation), call.operation, &calledFrom});
            }
        }
        // An exported function is taken to be called by all at once, or all of it would be flagged.
        if (context.isRoot() && m_flow.calls.isOpen(context.function) &&
            m_flow.storage != nullptr && !m_flow.storage->isExported(context.function)) {
            startAt(Level::Divergent, fromOutside);
        }
    }
    addInfluences(id, influences, {});
}

/// A call is no point of reconvergence, unless the module asks for that. Even then the invocations
/// that it killed are gone.
void Equations::ofCallReturn(const Site& call) {
    startAt(Level::Uniform, together);
    m_equation.inputs.push_back({m_cells.controlAt(call.context, call.operation), {}, &beforeCall});
    const ContextId callee = m_flow.callee(call);
    const OperationId called = m_program.operands(call.operation).front();
    if (!callee) {
        if (m_control.model.isStructured) {
            startAt(divergentOnPaper, callNotFollowed, called);
        }
        return;
    }
    addKills(call);
    for (const BlockId block : m_flow.versions.returns(m_flow.contexts[callee].function)) {
        if (!m_control.model.callsReconverge && m_control.blocks[block].runs) {
            m_equation.inputs.push_back({m_cells.controlAt(callee, m_program.terminator(block)),
                                         called, &leftApart, Weight::OnPaper});
        }
    }
}

void Equations::startAt(Uniformity level, const Rule& rule, OperationId about) {
    m_equation.level = level;
    m_equation.rule = &rule;
    m_equation.about = about;
}

void Equations::add(const Site& site, const Rule& rule, OperationId about) {
    m_equation.inputs.push_back({m_cells.cell(site), about, &rule});
}

void Equations::addUse(const Use& use, const Rule& rule, OperationId about) {
    const bool isRepacked =
        use.isRepacked || (use.user.operation &&
                           m_cells.repacking.liesBetween(use.value.operation, use.user.operation));
    m_equation.inputs.push_back({m_cells.cell(use.value), about, &rule, Weight::Plain, isRepacked});
    addLoopsLeft(use.value, use.user.block);
}

/// Invocations that leave a loop at different iterations each keep the value of their own last.
void Equations::addLoopsLeft(const Site& value, BlockId user) {
    const BlockId maker = blockOf(value);
    if (!maker || !m_control.blocks[maker].loop || m_cells.constants.isConstant(value) ||
        m_program.blocks[maker].function != m_flow.contexts[value.context].function) {
        return;
    }
    for (BlockId loop = m_control.blocks[maker].loop; loop && !m_control.isInLoop(user, loop);
         loop = m_control.blocks[loop].outerLoop) {
        if (!m_control.blocks[loop].paths.empty()) {
            add({value.context, m_program.label(loop), {}, aspect::paths}, leavesLoop,
                value.version ? m_flow.variableOf(value.version) : value.operation);
        }
    }
}

void Equations::addInfluences(ContextId context, IndexRange<InfluenceId> influences, BlockId user) {
    for (const InfluenceId id : influences) {
        const auto [kind, block, rule, weight] = m_control.influences[id];
        if (!m_cells.constants.isReached(context, block)) {
            continue;
        }
        const OperationId label = m_program.label(block);
        const OperationId terminator = m_program.terminator(block);
        if (kind == Influence::Kind::Control) {
            m_equation.inputs.push_back(
                {m_cells.controlAt(context, terminator), label, rule, weight});
        } else if (kind == Influence::Kind::Kills) {
            for (const sparse::CallId call : m_flow.calls.callsIn(block)) {
                addKills({context, m_flow.calls.calls[call].operation});
            }
        } else if (m_control.model.ending(block) == ExecutionModel::Ending::Unknown) {
            startAt(Level::Divergent, opaqueBranch, label);
        } else if (const OperationId condition = m_program.condition(block)) {
            m_equation.inputs.push_back({m_cells.cell({context, condition}), label, rule, weight,
                                         m_cells.repacking.liesBetween(condition, terminator)});
            const std::size_t first = m_equation.inputs.size();
            addLoopsLeft({context, condition}, user ? user : block);
            for (Input& loop : std::span(m_equation.inputs).subspan(first)) {
                loop.weight = weight;
            }
        }
    }
}

void Equations::addKills(const Site& call) {
    const ContextId callee = m_flow.callee(call);
    const FunctionId function = m_flow.contexts[callee].function;
    if (!m_control.functions[function].kills.empty()) {
        const OperationId header = m_program.functions[function].header;
        const bool isReal = !m_control.model.killsStandForDemotion;
        m_equation.inputs.push_back({m_cells.cell({callee, header, {}, aspect::kills}), header,
                                     isReal ? &someAreKilled : &discardKills,
                                     isReal ? Weight::Plain : Weight::OnPaper});
    }
}

} // namespace fixscope::divergence
