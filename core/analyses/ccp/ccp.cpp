// Conditional constant propagation (Wegman and Zadeck, "Constant propagation with conditional
// branches", 1991).
//
// It is optimistic twice over. No block runs until an edge into it is shown to be taken, and no
// value varies until an instruction that runs shows that it does. Each half helps the other: a
// constant condition keeps an edge closed, and a closed edge keeps a value out of a phi.
//
// There are two worklists. Following an *edge* reaches a block, which queues its instructions.
// Evaluating a *value* may raise its cell, which queues whatever read it; evaluating a branch
// queues the edges that its condition allows.
//
// The paper has no variables and no calls, and neither changes the algorithm. A `Site` is an SSA
// value, or one version of a variable, in one calling context (sparse/flow.h). A parameter is a phi
// of what the calls pass, and a call's result is a phi of what the callee returns.

#include "core/analyses/ccp/ccp.h"

#include "core/analyses/ccp/memory.h"
#include "core/analyses/ccp/rules.h"
#include "core/analyses/ccp/summary.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

namespace fixscope::ccp {
namespace {

/// Up to this many inputs, a phi reads them all at each visit, which makes the better story.
constexpr std::size_t narrowPhi = 8;

class ConstantPropagation final : public Cells {
public:
    ConstantPropagation(Solver& solver, const Request& request,
                        std::shared_ptr<sparse::Flow> shared)
        : Cells(solver, request, std::move(shared)), m_memory(*this) {}

private:
    void evaluate(TaskId task, const Site& site, const Anchor& anchor) override {
        const Operation& operation = program.operations[site.operation];
        if (anchor.kind == Anchor::Kind::Block) {
            reach(site.context, operation.block, Because(entry));
        } else if (anchor.kind == Anchor::Kind::Edge) {
            followEdge(site.context, anchor.edge());
            solver.retire(task);
        } else if (site.version) {
            flow.passesOn(site) ? visitPhi(site) : m_memory.visitStore(site);
        } else if (operation.kind == OperationKind::Terminator) {
            visitBranch(site.context, operation.block);
        } else if (operation.kind == OperationKind::Call && flow.callee(site)) {
            visitCall(site);
        } else if (flow.passesOn(site)) {
            visitPhi(site);
        } else if (!flow.versions.readBy(site.operation).empty()) {
            m_memory.visitLoad(site);
        } else {
            visitOperation(task, site);
        }
    }

    /// Where undef is left unknown, whatever still waits at the fixpoint is given up as varying.
    /// That may
    /// open more blocks, and so on.
    bool beginNextPhase() override {
        if (Cells::beginNextPhase()) {
            return true;
        }
        std::erase_if(m_waiting, [&](const auto& entry) {
            return solver.peek(entry.second) != unknown || !m_givenUp.insert(entry.first).second;
        });
        if (m_waiting.empty()) {
            return false;
        }
        solver.beginPhase("What waits for an undef", Phase::Kind::Ascending);
        for (const auto& [task, cell] : std::exchange(m_waiting, {})) {
            solver.queue(task);
        }
        return true;
    }

    void followEdge(ContextId context, EdgeId edge) {
        const auto [from, to] = program.edges[edge];
        const RunsCell taken = edgeCell(context, edge);
        const RunsCell source = blockCell(context, from);
        const OperationId condition = program.condition(from);
        const bool isOpen =
            condition ? open(taken, {edgeAllowed, {source, valueCell({context, condition})}})
                      : open(taken, {edgeFollowed, {source}});
        if (const RunsCell target = blockCell(context, to); solver.peek(target) == Runs::Yes) {
            solver.keep(target, Because(blockReachedAgain));
        } else if (isOpen) {
            reach(context, to, {blockReached, {taken}});
        }
    }

    void reach(ContextId context, BlockId block, const Because& because) {
        if (open(blockCell(context, block), because)) {
            queueBlock(context, block);
        }
    }

    void visitBranch(ContextId context, BlockId block) {
        const auto successors = program.blocks[block].successors;
        const OperationId condition = program.condition(block);
        if (!condition) {
            solver.remark(Because(successors.size() == 1 ? jump : branchNotUnderstood));
            queueAll(context, successors);
            return;
        }
        const ValueCell cell = valueCell({context, condition});
        const auto value = solver.read(cell);
        if (value == unknown) {
            solver.remark({branchWaits, {cell}});
            return;
        }
        const ConstantId constant = ConstantDomain::constant(value);
        const EdgeId taken = constant ? folder->takenEdge(block, constant) : EdgeId();
        if (!taken) {
            solver.remark({constant ? branchNotUnderstood : branchOpen, {cell}});
            queueAll(context, successors);
            return;
        }
        const OperationId target = program.label(program.edges[taken].to);
        solver.remark({branchDecided, {cell}, target});
        queueEdge(context, taken);
        for (const EdgeId edge : successors) {
            if (edge != taken) {
                keepShut(edgeCell(context, edge), {edgeRuledOut, {cell}, target});
            }
        }
    }

    void queueAll(ContextId context, IndexRange<EdgeId> edges) {
        for (const EdgeId edge : edges) {
            queueEdge(context, edge);
        }
    }

    /// A call reaches the first block of its callee, as an edge would.
    void visitCall(const Site& call) {
        const ContextId callee = flow.callee(call);
        const BlockId first = program.functions[flow.contexts[callee].function].blocks.front();
        if (solver.peek(blockCell(callee, first)) == Runs::No) {
            const BlockId block = program.operations[call.operation].block;
            reach(callee, first, {called, {blockCell(call.context, block)}, call.operation});
        }
        if (flow.passesOn(call)) {
            visitPhi(call);
        } else {
            conclude(call, varying, Because(returnsNothing));
        }
    }

    /// A phi is the join of the values on the edges that are taken. The others do not count.
    void visitPhi(const Site& phi) {
        const PhiRules& rules = phiRulesFor(phi);
        const std::size_t count = flow.incomingCount(phi);
        const bool readsAll = chooseInputs(phi, count);
        auto joined = unknown;
        m_causes.clear();
        for (const std::uint32_t input : m_inputs) {
            const auto [source, edge, block] = flow.incoming(phi, input);
            if (!source.operation) {
                continue;
            }
            const RunsCell way =
                edge ? edgeCell(source.context, edge) : blockCell(source.context, block);
            if (solver.read(way, input) == Runs::No) {
                continue;
            }
            const ValueCell cell = valueCell(source);
            const auto value = solver.read(cell, input);
            if (value == varying) {
                conclude(phi, varying, {rules.varying, {cell, way}});
                return;
            }
            joined = Flat::join(joined, value);
            if (joined == varying) {
                conclude(phi, varying, {rules.conflict, {m_causes[0], m_causes[1], cell, way}});
                return;
            }
            if (value != unknown) {
                m_causes.insert(m_causes.end(), {cell, way});
                if (count > narrowPhi) {
                    m_witness.try_emplace(flow.id(phi).value, input);
                }
            }
        }
        if (joined == unknown) {
            conclude(phi, unknown, Because(readsAll ? rules.waiting : phiNothingNew));
        } else {
            conclude(phi, joined,
                     {m_causes.size() == 2 ? rules.oneInput : rules.agreeing, m_causes});
        }
    }

    /// Lists in m_inputs the inputs of a phi that this visit must read, and tells whether that is
    /// all of them. A wide phi reads those that changed, and one that brought its present value.
    bool chooseInputs(const Site& phi, std::size_t count) {
        const auto changed = solver.changedSlots();
        if (count <= narrowPhi || changed.empty()) {
            m_inputs.resize(count);
            std::iota(m_inputs.begin(), m_inputs.end(), 0U);
            return true;
        }
        m_inputs.assign(changed.begin(), changed.end());
        if (const auto witness = m_witness.find(flow.id(phi).value); witness != m_witness.end()) {
            m_inputs.push_back(witness->second);
        }
        std::ranges::sort(m_inputs);
        m_inputs.erase(std::ranges::unique(m_inputs).begin(), m_inputs.end());
        return false;
    }

    const PhiRules& phiRulesFor(const Site& phi) const {
        switch (flow.wayInto(phi)) {
        case sparse::Way::Edges:
            return alongEdges;
        case sparse::Way::Callers:
            return fromCallers;
        case sparse::Way::Returns:
            return fromReturns;
        default:
            return fromCallee;
        }
    }

    /// Any other operation waits until each operand is known, and then asks the format.
    void visitOperation(TaskId task, const Site& site) {
        const auto operands = program.operands(site.operation);
        if (folder->nature(site.operation) != Folder::Nature::Computed) {
            const OperationId source = operands.empty() ? OperationId() : operands.front();
            conclude(site, varying, {whyNotComputed(site.operation), {}, source});
            return;
        }
        m_causes.clear();
        for (const OperationId operand : operands) {
            const ValueCell cell = valueCell({site.context, operand});
            if (solver.peek(cell) == unknown && !folder->isWildcard(operand)) {
                solver.read(cell);
                const bool givesUp = m_givenUp.contains(task);
                conclude(site, givesUp ? varying : unknown,
                         {givesUp ? waitedForUndef : waits, {cell}});
                if (hasWildcards && !givesUp) {
                    m_waiting.emplace_back(task, valueCell(site));
                }
                return;
            }
            m_causes.push_back(cell);
        }
        m_constants.clear();
        CellId firstVarying;
        for (const CellId cell : m_causes) {
            m_constants.push_back(ConstantDomain::constant(solver.read(ValueCell{cell})));
            if (!m_constants.back() && !firstVarying) {
                firstVarying = cell;
            }
        }
        const auto [constant, undefined] = folder->fold(site.operation, m_constants);
        if (constant) {
            conclude(site, ConstantDomain::from(constant),
                     {firstVarying ? absorbed : folded, m_causes});
        } else if (firstVarying) {
            conclude(site, varying, {operandVaries, {firstVarying}});
        } else {
            conclude(site, varying, {undefined ? undefinedResult : unfoldable, m_causes});
        }
    }

    Memory m_memory;

    /// For each wide phi that is constant, an input that brings that constant.
    std::unordered_map<std::uint32_t, std::uint32_t> m_witness;

    std::vector<std::pair<TaskId, ValueCell>> m_waiting;
    std::set<TaskId> m_givenUp;
    // Scratch space, kept between visits to save allocations.
    std::vector<std::uint32_t> m_inputs;
    std::vector<CellId> m_causes;
    std::vector<ConstantId> m_constants;
};

} // namespace

std::unique_ptr<Cells> make(Solver& solver, const Request& request,
                            std::shared_ptr<sparse::Flow> flow) {
    return std::make_unique<ConstantPropagation>(solver, request, std::move(flow));
}

const AnalysisInfo info{
    .name = "ccp",
    .title = "Constant propagation",
    .appliesTo = implements<Foldable>,
    .make = [](Solver& solver, const Request& request) -> std::unique_ptr<Analysis> {
        return make(solver, request, std::make_shared<sparse::Flow>(solver, request));
    },
    .summarise = summarise};

} // namespace fixscope::ccp
