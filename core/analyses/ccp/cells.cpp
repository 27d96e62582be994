#include "core/analyses/ccp/cells.h"

#include "core/analyses/ccp/rules.h"
#include "core/ir/control_flow.h"

namespace fixscope::ccp {
namespace {

constexpr std::array<State, 2> blockStates{{{"unreached"}, {"reached", Tone::Precise}}};
constexpr std::array<State, 2> edgeStates{{{"not taken"}, {"taken", Tone::Precise}}};

} // namespace

Cells::Cells(Solver& solver, const Request& request, std::shared_ptr<sparse::Flow> shared)
    : Driver(solver, std::move(shared)),
      folder(program.require<Foldable>().makeFolder(request.followsUpstream())),

      m_values(solver.addDomain<ConstantDomain>(folder)),
      m_blocks(solver.addDomain<ChainDomain<Runs>>(blockStates, Domain::Report::StateAlone)),
      m_edges(solver.addDomain<ChainDomain<Runs>>(edgeStates, Domain::Report::Nothing)),
      m_valueWorklist(solver.addWorklist("value")), m_edgeWorklist(solver.addWorklist("edge")),
      m_tasks(flow.siteCount()) {
    if (!request.specializations.empty()) {
        folder->specialize(request.specializations);
    }
    if (flow.versions.size() != 0) {
        m_contents = &solver.addDomain<ConstantDomain>(folder, Domain::Report::Nothing);
    }

    // The contexts of a function are next to each other.
    std::optional<ControlFlow> graph;
    FunctionId graphed;
    for (const ContextId context : flow.contexts.ids()) {
        const FunctionId function = flow.contexts[context].function;
        if (std::exchange(graphed, function) != function) {
            graph.emplace(program, function);
        }
        declareCells(context);
        declareTasks(context, graph->reversePostorder());
    }
}

void Cells::conclude(const Site& site, Flat::Element value, const Because& because) {
    m_hasAbsorbed |= &because.rule == &absorbed;
    if (value == varying) {
        solver.retire(m_tasks[flow.id(site)]);
    }
    raise(m_values, ValueCell{cellOf(site)}, value, because);
}

/// A block that returns also makes the versions that its function leaves.
void Cells::forEachSiteThatRuns(ContextId context, BlockId block, auto visit) const {
    forEachSite(context, block, visit);
    if (program.blocks[block].successors.empty()) {
        forEachVersion(context, program.functions[program.blocks[block].function].header, visit);
    }
}

bool Cells::provesMoreThanFolding() const {
    bool provesMore = m_hasAbsorbed;
    for (const ContextId context : flow.contexts.ids()) {
        for (const BlockId block : program.functions[flow.contexts[context].function].blocks) {
            for (const EdgeId edge : program.blocks[block].successors) {
                provesMore |= isReached(context, block) && !isTaken(context, edge);
            }
            forEachSiteThatRuns(context, block, [&](const Site& site) {
                provesMore |=
                    flow.passesOn(site) && flow.incomingCount(site) > 1 && constantCell(site);
            });
        }
    }
    return provesMore;
}

bool Cells::open(RunsCell cell, const Because& because) {
    raise(m_blocks, cell, Runs::Yes, because);
    return solver.peek(cell) == Runs::Yes;
}

void Cells::enter(ContextId root) {
    const Site first{root,
                     program.label(program.functions[flow.contexts[root].function].blocks.front())};
    solver.queue(addTask(first, anchorOf(first), m_edgeWorklist, 0));
    if (root != flow.roots.front() || solver.pinnedCells().empty()) {
        return;
    }
    // No edge will queue the blocks that the user has pinned as reached.
    for (const ContextId context : flow.contexts.ids()) {
        for (const BlockId pinned : program.functions[flow.contexts[context].function].blocks) {
            if (solver.peek(blockCell(context, pinned)) == Runs::Yes) {
                queueBlock(context, pinned);
            }
        }
    }
}

void Cells::queueEdge(ContextId context, EdgeId edge) {
    if (const TaskId task = m_tasks[flow.id(context, edge)]) {
        solver.queue(task);
    }
}

void Cells::queueBlock(ContextId context, BlockId block) {
    forEachSiteThatRuns(context, block, [&](const Site& site) {
        if (const TaskId task = m_tasks[flow.id(site)]) {
            solver.queue(task);
        }
    });
}

const Rule& Cells::whyNotComputed(OperationId operation) const {
    if (program.operations[operation].kind == OperationKind::Parameter) {
        return parameter;
    }
    if (program.operations[operation].kind == OperationKind::Call) {
        return call;
    }
    switch (folder->nature(operation)) {
    case Folder::Nature::ReadsMemory:
        return readsMemory;
    case Folder::Nature::Address:
        return address;
    case Folder::Nature::Undefined:
        return undefinedValue;
    case Folder::Nature::Specializable:
        return specializable;
    default:
        return unfoldable;
    }
}

/// Whether the site's value is found by running it. The rest are given at the start.
bool Cells::isEvaluated(const Site& site) const {
    if (site.version) {
        return flow.isComputed(site);
    }
    const Operation& operation = program.operations[site.operation];
    switch (operation.kind) {
    case OperationKind::Parameter:
        return flow.passesOn(site);
    case OperationKind::Phi:
    case OperationKind::Call:
    case OperationKind::Ordinary:
    case OperationKind::Opaque:
        return operation.hasResult && operation.block;
    default:
        return false;
    }
}

ValueCell Cells::addGiven(const Site& site) {
    const auto literalOf = [&](OperationId operation) {
        const bool isFixed = program.operations[operation].kind == OperationKind::Constant ||
                             folder->nature(operation) == Folder::Nature::Specializable;
        return isFixed ? folder->literal(operation) : ConstantId();
    };
    if (site.version) {
        const sparse::SlotId slot = flow.versions[site.version].slot;
        const OperationId initializer = flow.variables.initializer(slot);
        if (!flow.isAsDeclared(site) || !initializer) {
            return addCell(*m_contents, site, varying,
                           flow.isAsDeclared(site) ? uninitialized : leftByCaller);
        }
        ConstantId constant = literalOf(initializer);
        for (const std::uint32_t member : flow.variables.path(slot)) {
            constant = folder->member(constant, member);
        }
        return addCell(*m_contents, site, ConstantDomain::from(constant), initialized);
    }
    if (folder->isWildcard(site.operation)) {
        hasWildcards = true;
        return addCell(m_values, site, unknown, wildcard);
    }
    const ConstantId constant = literalOf(site.operation);
    const bool isLiteral = program.operations[site.operation].kind == OperationKind::Constant;
    const Rule& rule = !constant   ? whyNotComputed(site.operation)
                       : isLiteral ? literal
                                   : specialized;
    return isValue(site)
               ? addCell(m_values, site, ConstantDomain::from(constant), rule)
               : solver.addCell(m_values, {site.operation}, ConstantDomain::from(constant), rule);
}

void Cells::declareCells(ContextId context) {
    const FunctionId id = flow.contexts[context].function;
    const Function& function = program.functions[id];
    for (const OperationId operation : function.operations) {
        const Site site{context, operation};
        const auto [firstOperand, block, opcode, kind, hasResult] = program.operations[operation];
        if (kind == OperationKind::Label) {
            const bool awaitsCall =
                block == function.blocks.front() && !flow.contexts[context].isRoot();
            addCell(m_blocks, site, Runs::No, awaitsCall ? notCalled : notReached);
            for (const EdgeId edge : program.blocks[block].successors) {
                addCell(m_edges, context, edge, Runs::No, notTaken);
            }
        } else if (isEvaluated(site)) {
            addCell(m_values, site, unknown, block ? notVisited : notCalled);
        } else if (kind == OperationKind::Parameter || kind == OperationKind::Variable) {
            addGiven(site);
        }
    }
    for (const sparse::VersionId version : flow.versions.in(id)) {
        if (const Site site = flow.site(context, version); isEvaluated(site)) {
            addCell(*m_contents, site, unknown,
                    program.operations[site.operation].block ? notVisited : notReturned);
        }
    }
}

void Cells::declareTasks(ContextId context, std::span<const BlockId> order) {
    for (const BlockId block : order) {
        const bool branches = !program.blocks[block].successors.empty();
        const OperationId terminator = program.terminator(block);
        forEachSiteThatRuns(context, block, [&](const Site& site) {
            TaskId& task = m_tasks[flow.id(site)];
            if (!task && ((branches && site.operation == terminator) || isEvaluated(site))) {
                task = addTask(site, anchorOf(site), m_valueWorklist, ++m_lastRank);
            }
        });
        // An edge ranks with its target, so a loop settles before what follows it is entered.
        for (const EdgeId edge : program.predecessors[block]) {
            const Anchor anchor = flow.anchor(context, edge);
            m_tasks[flow.id(context, edge)] =
                addTask({context, anchor.operation}, anchor, m_edgeWorklist, ++m_lastRank);
        }
    }
}

} // namespace fixscope::ccp
