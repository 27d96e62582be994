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
// value, or one version of a variable, in one calling context (flow/flow.h). A parameter is a phi
// of what the calls pass, and a call's result is a phi of what the callee returns.

#include "core/analyses/ccp/ccp.h"

#include "core/analyses/ccp/memory.h"
#include "core/analyses/ccp/rules.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace fixscope::ccp {
namespace {

/// Up to this many inputs, a phi reads them all at each visit, which makes the better story.
constexpr std::size_t narrowPhi = 8;

class ConstantPropagation final : public Analysis {
public:
    ConstantPropagation(Solver& solver, const Request& request)
        : m_solver(solver), m_program(request.program), m_board(solver, request),
          m_flow(m_board.flow), m_folder(*m_board.folder), m_memory(m_board) {}

    /// Each function that is entered from outside is a phase, together with what it calls.
    bool beginNextPhase() override {
        if (m_rootsBegun == m_flow.roots.size()) {
            return false;
        }
        const ContextId root = m_flow.roots[m_rootsBegun];
        m_solver.beginPhase(m_program.functionName(m_flow.contexts[root].function),
                            Phase::Kind::Ascending);
        m_board.queueEntry(root);
        if (m_rootsBegun++ == 0) {
            m_board.queuePinned();
        }
        return true;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const Site site = m_board.siteOf(task, anchor);
        const Operation& operation = m_program.operations[site.operation];
        if (anchor.kind == Anchor::Kind::Block) {
            reach(site.context, operation.block, Because(entry));
        } else if (anchor.kind == Anchor::Kind::Edge) {
            followEdge(site.context, anchor.edge());
            m_solver.retire(task);
        } else if (site.version) {
            m_flow.passesOn(site) ? visitPhi(site) : m_memory.visitStore(site);
        } else if (operation.kind == OperationKind::Terminator) {
            visitBranch(site.context, operation.block);
        } else if (operation.kind == OperationKind::Call && m_flow.callee(site)) {
            visitCall(site);
        } else if (m_flow.passesOn(site)) {
            visitPhi(site);
        } else if (!m_flow.versions.readBy(site.operation).empty()) {
            m_memory.visitLoad(site);
        } else {
            visitOperation(site);
        }
    }

private:
    void followEdge(ContextId context, EdgeId edge) {
        const auto [from, to] = m_program.edges[edge];
        const RunsCell taken = m_board.edge(context, edge);
        const RunsCell source = m_board.block(context, from);
        const OperationId condition = m_program.condition(from);
        const bool isOpen =
            condition
                ? m_board.open(taken, {edgeAllowed, {source, m_board.value({context, condition})}})
                : m_board.open(taken, {edgeFollowed, {source}});
        if (const RunsCell target = m_board.block(context, to);
            m_solver.peek(target) == Runs::Yes) {
            m_solver.keep(target, Because(blockReachedAgain));
        } else if (isOpen) {
            reach(context, to, {blockReached, {taken}});
        }
    }

    void reach(ContextId context, BlockId block, const Because& because) {
        if (m_board.open(m_board.block(context, block), because)) {
            m_board.queueBlock(context, block);
        }
    }

    void visitBranch(ContextId context, BlockId block) {
        const auto successors = m_program.blocks[block].successors;
        const OperationId condition = m_program.condition(block);
        if (!condition) {
            m_solver.remark(Because(successors.size() == 1 ? jump : branchNotUnderstood));
            queueAll(context, successors);
            return;
        }
        const ValueCell cell = m_board.value({context, condition});
        const auto value = m_solver.read(cell);
        if (value == unknown) {
            m_solver.remark({branchWaits, {cell}});
            return;
        }
        const ConstantId constant = ConstantDomain::constant(value);
        const EdgeId taken = constant ? m_folder.takenEdge(block, constant) : EdgeId();
        if (!taken) {
            m_solver.remark({constant ? branchNotUnderstood : branchOpen, {cell}});
            queueAll(context, successors);
            return;
        }
        const OperationId target = m_program.label(m_program.edges[taken].to);
        m_solver.remark({branchDecided, {cell}, target});
        m_board.queueEdge(context, taken);
        for (const EdgeId edge : successors) {
            if (edge != taken) {
                m_board.keepShut(m_board.edge(context, edge), {edgeRuledOut, {cell}, target});
            }
        }
    }

    void queueAll(ContextId context, IndexRange<EdgeId> edges) {
        for (const EdgeId edge : edges) {
            m_board.queueEdge(context, edge);
        }
    }

    /// A call reaches the first block of its callee, as an edge would.
    void visitCall(const Site& call) {
        const ContextId callee = m_flow.callee(call);
        const BlockId first = m_program.functions[m_flow.contexts[callee].function].blocks.front();
        if (m_solver.peek(m_board.block(callee, first)) == Runs::No) {
            const BlockId block = m_program.operations[call.operation].block;
            reach(callee, first, {called, {m_board.block(call.context, block)}, call.operation});
        }
        if (m_flow.passesOn(call)) {
            visitPhi(call);
        } else {
            m_board.conclude(call, varying, Because(returnsNothing));
        }
    }

    /// A phi is the join of the values on the edges that are taken. The others do not count.
    void visitPhi(const Site& phi) {
        const PhiRules& rules = phiRulesFor(phi);
        const std::size_t count = m_flow.incomingCount(phi);
        const bool readsAll = chooseInputs(phi, count);
        auto joined = unknown;
        m_causes.clear();
        for (const std::uint32_t input : m_inputs) {
            const auto [source, edge, block] = m_flow.incoming(phi, input);
            if (!source.operation) {
                continue;
            }
            const RunsCell way =
                edge ? m_board.edge(source.context, edge) : m_board.block(source.context, block);
            if (m_solver.read(way, input) == Runs::No) {
                continue;
            }
            const ValueCell cell = m_board.value(source);
            const auto value = m_solver.read(cell, input);
            if (value == varying) {
                m_board.conclude(phi, varying, {rules.varying, {cell, way}});
                return;
            }
            joined = Flat::join(joined, value);
            if (joined == varying) {
                m_board.conclude(phi, varying,
                                 {rules.conflict, {m_causes[0], m_causes[1], cell, way}});
                return;
            }
            if (value != unknown) {
                m_causes.insert(m_causes.end(), {cell, way});
                if (count > narrowPhi) {
                    m_witness.try_emplace(m_flow.id(phi).value, input);
                }
            }
        }
        if (joined == unknown) {
            m_board.conclude(phi, unknown, Because(readsAll ? rules.waiting : phiNothingNew));
        } else {
            m_board.conclude(phi, joined,
                             {m_causes.size() == 2 ? rules.oneInput : rules.agreeing, m_causes});
        }
    }

    /// Lists in m_inputs the inputs of a phi that this visit must read, and tells whether that is
    /// all of them. A wide phi reads those that changed, and one that brought its present value.
    bool chooseInputs(const Site& phi, std::size_t count) {
        const auto changed = m_solver.changedSlots();
        if (count <= narrowPhi || changed.empty()) {
            m_inputs.resize(count);
            std::iota(m_inputs.begin(), m_inputs.end(), 0U);
            return true;
        }
        m_inputs.assign(changed.begin(), changed.end());
        if (const auto witness = m_witness.find(m_flow.id(phi).value); witness != m_witness.end()) {
            m_inputs.push_back(witness->second);
        }
        std::ranges::sort(m_inputs);
        m_inputs.erase(std::ranges::unique(m_inputs).begin(), m_inputs.end());
        return false;
    }

    const PhiRules& phiRulesFor(const Site& phi) const {
        switch (m_flow.wayInto(phi)) {
        case flow::Way::Edges:
            return alongEdges;
        case flow::Way::Callers:
            return fromCallers;
        case flow::Way::Returns:
            return fromReturns;
        default:
            return fromCallee;
        }
    }

    /// Any other operation waits until each operand is known, and then asks the format.
    void visitOperation(const Site& site) {
        const auto operands = m_program.operands(site.operation);
        if (m_folder.nature(site.operation) != Folder::Nature::Computed) {
            const OperationId source = operands.empty() ? OperationId() : operands.front();
            m_board.conclude(site, varying, {m_board.whyNotComputed(site.operation), {}, source});
            return;
        }
        m_causes.clear();
        for (const OperationId operand : operands) {
            const ValueCell cell = m_board.value({site.context, operand});
            if (m_solver.peek(cell) == unknown) {
                m_board.conclude(site, m_solver.read(cell), {waits, {cell}});
                return;
            }
            m_causes.push_back(cell);
        }
        m_constants.clear();
        CellId firstVarying;
        for (const CellId cell : m_causes) {
            m_constants.push_back(ConstantDomain::constant(m_solver.read(ValueCell{cell})));
            if (!m_constants.back() && !firstVarying) {
                firstVarying = cell;
            }
        }
        const auto [constant, undefined] = m_folder.fold(site.operation, m_constants);
        if (constant) {
            m_board.conclude(site, ConstantDomain::from(constant),
                             {firstVarying ? absorbed : folded, m_causes});
        } else if (firstVarying) {
            m_board.conclude(site, varying, {operandVaries, {firstVarying}});
        } else {
            m_board.conclude(site, varying, {undefined ? undefinedResult : unfoldable, m_causes});
        }
    }

    Solver& m_solver;
    const Program& m_program;
    Board m_board;
    const flow::Flow& m_flow;
    Folder& m_folder;
    Memory m_memory;
    std::size_t m_rootsBegun = 0;
    /// For each wide phi that is constant, an input that brings that constant.
    std::unordered_map<std::uint32_t, std::uint32_t> m_witness;

    // Scratch space, kept between visits to save allocations.
    std::vector<std::uint32_t> m_inputs;
    std::vector<CellId> m_causes;
    std::vector<ConstantId> m_constants;
};

} // namespace

const AnalysisInfo info{"ccp", "Constant propagation", implements<Foldable>,
                        construct<ConstantPropagation>};

} // namespace fixscope::ccp
