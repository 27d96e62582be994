#include "core/analyses/ccp/board.h"

#include "core/analyses/ccp/rules.h"
#include "core/ir/control_flow.h"

namespace fixscope::ccp {
namespace {

constexpr std::array<State, 2> blockStates{{{"unreached"}, {"reached", Tone::Precise}}};
constexpr std::array<State, 2> edgeStates{{{"not taken"}, {"taken", Tone::Precise}}};

} // namespace

Board::Board(Solver& solver, const Request& request)
    : solver(solver), program(request.program),
      folder(program.require<Foldable>().makeFolder(request.followsUpstream())),
      flow(solver, request), m_summaries(solver, flow),
      m_values(solver.addDomain<ConstantDomain>(folder)),
      m_blocks(solver.addDomain<ChainDomain<Runs>>(blockStates, Domain::Report::StateAlone)),
      m_edges(solver.addDomain<ChainDomain<Runs>>(edgeStates, Domain::Report::Nothing)),
      m_valueWorklist(solver.addWorklist("value")), m_edgeWorklist(solver.addWorklist("edge")),
      m_cells(flow.siteCount()), m_tasks(flow.siteCount()) {
    if (!request.specializations.empty()) {
        folder->specialize(request.specializations);
    }
    if (flow.versions.size() != 0) {
        m_contents = &solver.addDomain<ConstantDomain>(folder, Domain::Report::Nothing);
    }
    solver.reserve(flow.siteCount());
    m_work.reserve(flow.siteCount());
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

void Board::conclude(const Site& site, Flat::Element value, const Because& because) {
    const flow::SiteId id = flow.id(site);
    if (value == varying) {
        solver.retire(m_tasks[id]);
    }
    m_summaries.raise(m_values, ValueCell{m_cells[id]}, value, because);
}

bool Board::open(RunsCell cell, const Because& because) {
    m_summaries.raise(m_blocks, cell, Runs::Yes, because);
    return solver.peek(cell) == Runs::Yes;
}

/// Visits, in the order in which they run, the operations of a block and the versions made there.
template <typename Visit>
void Board::forEachSite(ContextId context, BlockId block, Visit visit) const {
    const FunctionId function = program.blocks[block].function;
    const auto visitVersions = [&](OperationId maker) {
        for (const flow::VersionId version : flow.versions.madeBy(maker)) {
            visit(Site{context, maker, version});
        }
    };
    if (block == program.functions[function].blocks.front()) {
        for (const OperationId parameter : flow.calls.parameters(function)) {
            visit(Site{context, parameter});
        }
    }
    for (const OperationId operation : program.blocks[block].operations) {
        visit(Site{context, operation});
        visitVersions(operation);
    }
    if (program.blocks[block].successors.empty()) {
        visitVersions(program.functions[function].header);
    }
}

void Board::queueEntry(ContextId root) {
    const BlockId first = program.functions[flow.contexts[root].function].blocks.front();
    solver.queue(addTask(flow.anchor({root, program.label(first)}), {root, {}}, m_edgeWorklist, 0));
}

void Board::queueEdge(ContextId context, EdgeId edge) {
    if (const TaskId task = m_tasks[flow.id(context, edge)]) {
        solver.queue(task);
    }
}

void Board::queueBlock(ContextId context, BlockId block) {
    forEachSite(context, block, [&](const Site& site) {
        if (const TaskId task = m_tasks[flow.id(site)]) {
            solver.queue(task);
        }
    });
}

void Board::queuePinned() {
    if (solver.pinnedCells().empty()) {
        return;
    }
    for (const ContextId context : flow.contexts.ids()) {
        for (const BlockId pinned : program.functions[flow.contexts[context].function].blocks) {
            if (solver.peek(block(context, pinned)) == Runs::Yes) {
                queueBlock(context, pinned);
            }
        }
    }
}

const Rule& Board::whyNotComputed(OperationId operation) const {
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
bool Board::isEvaluated(const Site& site) const {
    if (site.version) {
        return flow.versions[site.version].kind == flow::Version::Kind::Store ||
               flow.passesOn(site);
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

ValueCell Board::addGiven(const Site& site) {
    const auto literalOf = [&](OperationId operation) {
        const bool isFixed = program.operations[operation].kind == OperationKind::Constant ||
                             folder->nature(operation) == Folder::Nature::Specializable;
        return isFixed ? folder->literal(operation) : ConstantId();
    };
    if (site.version) {
        const flow::SlotId slot = flow.versions[site.version].slot;
        const OperationId initializer = flow.variables.initializer(slot);
        if (!flow.isAsDeclared(site) || !initializer) {
            return addValue(site, varying, flow.isAsDeclared(site) ? uninitialized : leftByCaller);
        }
        ConstantId constant = literalOf(initializer);
        for (const std::uint32_t member : flow.variables.path(slot)) {
            constant = folder->member(constant, member);
        }
        return addValue(site, ConstantDomain::from(constant), initialized);
    }
    const ConstantId constant = literalOf(site.operation);
    const bool isLiteral = program.operations[site.operation].kind == OperationKind::Constant;
    const Rule& rule = !constant   ? whyNotComputed(site.operation)
                       : isLiteral ? literal
                                   : specialized;
    if (program.functions[flow.contexts[site.context].function].operations.contains(
            site.operation) &&
        !isLabel(site)) {
        return addValue(site, ConstantDomain::from(constant), rule);
    }
    const ValueCell cell =
        solver.addCell(m_values, {site.operation}, ConstantDomain::from(constant), rule);
    // An invalid module may use a label, or another function's result, as a value.
    if (!program.operations[site.operation].block) {
        m_cells[flow.id(site)] = cell;
    }
    return cell;
}

ValueCell Board::addValue(const Site& site, Flat::Element initial, const Rule& rule) {
    const ValueCell cell = m_summaries.addCell(site.version ? *m_contents : m_values, site.context,
                                               flow.anchor(site), initial, rule);
    m_cells[flow.id(site)] = cell;
    return cell;
}

void Board::declareCells(ContextId context) {
    const FunctionId id = flow.contexts[context].function;
    const Function& function = program.functions[id];
    for (const OperationId operation : function.operations) {
        const Site site{context, operation};
        const auto [firstOperand, block, opcode, kind, hasResult] = program.operations[operation];
        if (kind == OperationKind::Label) {
            const bool awaitsCall =
                block == function.blocks.front() && !flow.contexts[context].isRoot();
            m_cells[flow.id(site)] =
                m_summaries.addCell(m_blocks, context, flow.anchor(site), Runs::No,
                                    awaitsCall ? notCalled : notReached);
            for (const EdgeId edge : program.blocks[block].successors) {
                m_cells[flow.id(context, edge)] = m_summaries.addCell(
                    m_edges, context, flow.anchor(context, edge), Runs::No, notTaken);
            }
        } else if (isEvaluated(site)) {
            addValue(site, unknown, block ? notVisited : notCalled);
        } else if (kind == OperationKind::Parameter || kind == OperationKind::Variable) {
            addGiven(site);
        }
    }
    for (const flow::VersionId version : flow.versions.in(id)) {
        if (const Site site = flow.site(context, version); isEvaluated(site)) {
            addValue(site, unknown,
                     program.operations[site.operation].block ? notVisited : notReturned);
        }
    }
}

void Board::declareTasks(ContextId context, std::span<const BlockId> order) {
    for (const BlockId block : order) {
        const bool branches = !program.blocks[block].successors.empty();
        const OperationId terminator = program.terminator(block);
        forEachSite(context, block, [&](const Site& site) {
            TaskId& task = m_tasks[flow.id(site)];
            if (!task && ((branches && site.operation == terminator) || isEvaluated(site))) {
                task = addTask(flow.anchor(site), {context, site.version}, m_valueWorklist,
                               ++m_lastRank);
            }
        });
        // An edge ranks with its target, so a loop settles before what follows it is entered.
        for (const EdgeId edge : program.predecessors[block]) {
            m_tasks[flow.id(context, edge)] =
                addTask(flow.anchor(context, edge), {context, {}}, m_edgeWorklist, ++m_lastRank);
        }
    }
}

TaskId Board::addTask(const Anchor& anchor, Work work, std::uint32_t worklist, std::uint32_t rank) {
    m_work.add(work);
    return solver.addTask(anchor, worklist, rank);
}

} // namespace fixscope::ccp
