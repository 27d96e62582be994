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

#include "core/analyses/ccp.h"

#include "core/analyses/ccp_rules.h"
#include "core/analyses/constant_domain.h"
#include "core/ir/control_flow.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace fixscope::ccp {
namespace {

enum class Runs : std::uint32_t { No, Yes };
using RunsCell = Cell<Chain<Runs>>;
using ValueCell = Cell<Flat>;
using Nature = Folder::Nature;

constexpr auto unknown = ConstantDomain::unknown;
constexpr auto varying = ConstantDomain::varying;
constexpr std::array<State, 2> blockStates{{{"unreached"}, {"reached", Tone::Precise}}};
constexpr std::array<State, 2> edgeStates{{{"not taken"}, {"taken", Tone::Precise}}};

/// Up to this many inputs, a phi reads them all at each visit, which makes the better story.
constexpr std::size_t narrowPhi = 8;

class ConstantPropagation final : public Analysis {
public:
    ConstantPropagation(Solver& solver, const Request& request)
        : m_solver(solver), m_program(request.program), m_functions(request.functions),
          m_values(solver.addDomain<ConstantDomain>(
              dynamic_cast<const Foldable&>(m_program).makeFolder(request.followsUpstream()))),
          m_blocks(solver.addDomain<ChainDomain<Runs>>(blockStates, Domain::Report::StateAlone)),
          m_edges(solver.addDomain<ChainDomain<Runs>>(edgeStates, Domain::Report::Nothing)),
          m_folder(m_values.folder()), m_valueWorklist(solver.addWorklist("value")),
          m_edgeWorklist(solver.addWorklist("edge")), m_valueCell(m_program.operations.size()),
          m_blockCell(m_program.blocks.size()), m_edgeCell(m_program.edges.size()),
          m_operationTask(m_program.operations.size()), m_edgeTask(m_program.edges.size()) {
        solver.reserve(m_program.operations.size() + m_program.edges.size());
        for (const FunctionId function : m_functions) {
            declareCells(function);
        }
    }

    /// Each function is solved alone, as a phase of its own.
    bool beginNextPhase() override {
        if (m_functionsBegun == m_functions.size()) {
            return false;
        }
        const FunctionId function = m_functions[m_functionsBegun++];
        m_solver.beginPhase(m_program.functionName(function), Phase::Kind::Ascending);
        const BlockId first = m_program.functions[function].blocks.front();
        m_solver.queue(m_solver.addTask(Anchor::of(m_program, first), m_edgeWorklist, 0));
        declareTasks(function);
        return true;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const OperationId operation = anchor.operation;
        const BlockId block = m_program.operations[operation].block;
        if (anchor.kind == Anchor::Kind::Block) {
            reach(block, Because(entry));
        } else if (anchor.kind == Anchor::Kind::Edge) {
            followEdge(anchor.edge());
            m_solver.retire(task);
        } else if (kindOf(operation) == OperationKind::Terminator) {
            visitBranch(block);
        } else if (kindOf(operation) == OperationKind::Phi) {
            visitPhi(operation);
        } else {
            visitOperation(operation);
        }
    }

private:
    void followEdge(EdgeId edge) {
        const auto [from, to] = m_program.edges[edge];
        if (const OperationId condition = m_program.condition(from)) {
            m_solver.replace(m_edgeCell[edge], Runs::Yes,
                             {edgeAllowed, {m_blockCell[from], valueCell(condition)}});
        } else {
            m_solver.replace(m_edgeCell[edge], Runs::Yes, {edgeFollowed, {m_blockCell[from]}});
        }
        if (m_solver.peek(m_blockCell[to]) == Runs::Yes) {
            m_solver.keep(m_blockCell[to], Because(blockReachedAgain));
        } else {
            reach(to, {blockReached, {m_edgeCell[edge]}});
        }
    }

    void reach(BlockId block, const Because& because) {
        m_solver.replace(m_blockCell[block], Runs::Yes, because);
        for (const OperationId operation : m_program.blocks[block].operations) {
            if (m_operationTask[operation]) {
                m_solver.queue(m_operationTask[operation]);
            }
        }
    }

    void visitBranch(BlockId block) {
        const auto successors = m_program.blocks[block].successors;
        const OperationId condition = m_program.condition(block);
        if (!condition) {
            m_solver.remark(Because(successors.size() == 1 ? jump : branchNotUnderstood));
            queueAll(successors);
            return;
        }
        const ValueCell cell = valueCell(condition);
        const auto value = m_solver.read(cell);
        if (value == unknown) {
            m_solver.remark({branchWaits, {cell}});
            return;
        }
        const ConstantId constant = ConstantDomain::constant(value);
        const EdgeId taken = constant ? m_folder.takenEdge(block, constant) : EdgeId();
        if (!taken) {
            m_solver.remark({constant ? branchNotUnderstood : branchOpen, {cell}});
            queueAll(successors);
            return;
        }
        const OperationId target = m_program.label(m_program.edges[taken].to);
        m_solver.remark({branchDecided, {cell}, target});
        m_solver.queue(m_edgeTask[taken]);
        for (const EdgeId edge : successors) {
            if (edge != taken) {
                m_solver.keep(m_edgeCell[edge], {edgeRuledOut, {cell}, target});
            }
        }
    }

    /// A phi is the join of the values on the edges that are taken. The others do not count.
    void visitPhi(OperationId phi) {
        const auto operands = m_program.operands(phi);
        const BlockId block = m_program.operations[phi].block;
        const bool readsAll = chooseInputs(phi);
        auto joined = unknown;
        m_causes.clear();
        for (const std::uint32_t input : m_inputs) {
            const BlockId from = m_program.operations[operands[2 * input + 1]].block;
            const EdgeId edge = m_program.edgeBetween(from, block);
            if (!edge || m_solver.read(m_edgeCell[edge], input) == Runs::No) {
                continue;
            }
            const ValueCell cell = valueCell(operands[std::size_t{2} * input]);
            const auto value = m_solver.read(cell, input);
            if (value == varying) {
                conclude(phi, varying, {phiVarying, {cell, m_edgeCell[edge]}});
                return;
            }
            joined = Flat::join(joined, value);
            if (joined == varying) {
                conclude(phi, varying,
                         {phiConflict, {m_causes[0], m_causes[1], cell, m_edgeCell[edge]}});
                return;
            }
            if (value != unknown) {
                m_causes.insert(m_causes.end(), {cell, m_edgeCell[edge]});
                if (operands.size() / 2 > narrowPhi) {
                    m_witness.try_emplace(phi.value, input);
                }
            }
        }
        if (joined == unknown) {
            conclude(phi, unknown, Because(readsAll ? phiWaits : phiNothingNew));
        } else {
            conclude(phi, joined, {m_causes.size() == 2 ? phiOneInput : phiAgrees, m_causes});
        }
    }

    /// Lists in m_inputs the inputs of a phi that this visit must read, and tells whether that is
    /// all of them. A wide phi reads those that changed, and one that brought its present value.
    bool chooseInputs(OperationId phi) {
        const std::size_t count = m_program.operands(phi).size() / 2;
        const auto changed = m_solver.changedSlots();
        if (count <= narrowPhi || changed.empty()) {
            m_inputs.resize(count);
            std::iota(m_inputs.begin(), m_inputs.end(), 0U);
            return true;
        }
        m_inputs.assign(changed.begin(), changed.end());
        if (const auto witness = m_witness.find(phi.value); witness != m_witness.end()) {
            m_inputs.push_back(witness->second);
        }
        std::ranges::sort(m_inputs);
        m_inputs.erase(std::ranges::unique(m_inputs).begin(), m_inputs.end());
        return false;
    }

    /// Any other operation waits until each operand is known, and then asks the format.
    void visitOperation(OperationId operation) {
        const auto operands = m_program.operands(operation);
        if (m_folder.nature(operation) != Nature::Computed) {
            const OperationId source = operands.empty() ? OperationId() : operands.front();
            conclude(operation, varying, {whyNotComputed(operation), {}, source});
            return;
        }
        for (const OperationId operand : operands) {
            if (const ValueCell cell = valueCell(operand); m_solver.peek(cell) == unknown) {
                conclude(operation, m_solver.read(cell), {waits, {cell}});
                return;
            }
        }
        m_causes.clear();
        m_constants.clear();
        CellId firstVarying;
        for (const OperationId operand : operands) {
            const ValueCell cell = valueCell(operand);
            m_causes.push_back(cell);
            m_constants.push_back(ConstantDomain::constant(m_solver.read(cell)));
            if (!m_constants.back() && !firstVarying) {
                firstVarying = cell;
            }
        }
        const auto [constant, undefined] = m_folder.fold(operation, m_constants);
        if (constant) {
            conclude(operation, ConstantDomain::from(constant),
                     {firstVarying ? absorbed : folded, m_causes});
        } else if (firstVarying) {
            conclude(operation, varying, {operandVaries, {firstVarying}});
        } else {
            conclude(operation, varying, {undefined ? undefinedResult : unfoldable, m_causes});
        }
    }

    void conclude(OperationId operation, Flat::Element value, const Because& because) {
        if (value == varying) {
            m_solver.retire(m_operationTask[operation]);
        }
        m_solver.raise(m_values, m_valueCell[operation], value, because);
    }

    void queueAll(IndexRange<EdgeId> edges) {
        for (const EdgeId edge : edges) {
            m_solver.queue(m_edgeTask[edge]);
        }
    }

    // What follows only sets the stage.

    OperationKind kindOf(OperationId operation) const {
        return m_program.operations[operation].kind;
    }

    /// Whether the operation's value is found by running it. The rest are given at the start.
    bool isEvaluated(OperationId id) const {
        const Operation& operation = m_program.operations[id];
        return operation.hasResult && operation.block &&
               (operation.kind == OperationKind::Phi || operation.kind == OperationKind::Call ||
                operation.kind == OperationKind::Ordinary ||
                operation.kind == OperationKind::Opaque);
    }

    const Rule& whyNotComputed(OperationId operation) const {
        if (kindOf(operation) == OperationKind::Parameter) {
            return parameter;
        }
        if (kindOf(operation) == OperationKind::Call) {
            return call;
        }
        switch (m_folder.nature(operation)) {
        case Nature::ReadsMemory:
            return readsMemory;
        case Nature::Address:
            return address;
        case Nature::Undefined:
            return undefinedValue;
        case Nature::Specializable:
            return specializable;
        default:
            return unfoldable;
        }
    }

    /// A global gets its cell when it is first used.
    ValueCell valueCell(OperationId operation) {
        ValueCell& cell = m_valueCell[operation];
        if (!cell) {
            const bool isLiteral = kindOf(operation) == OperationKind::Constant;
            const ConstantId constant = isLiteral ? m_folder.literal(operation) : ConstantId();
            cell = m_solver.addCell(m_values, {operation}, ConstantDomain::from(constant),
                                    constant ? literal : whyNotComputed(operation));
        }
        return cell;
    }

    void declareCells(FunctionId function) {
        for (const OperationId operation : m_program.functions[function].operations) {
            const OperationKind kind = kindOf(operation);
            if (kind == OperationKind::Label) {
                const BlockId block = m_program.operations[operation].block;
                m_blockCell[block] =
                    m_solver.addCell(m_blocks, Anchor::of(m_program, block), Runs::No, notReached);
                for (const EdgeId edge : m_program.blocks[block].successors) {
                    m_edgeCell[edge] =
                        m_solver.addCell(m_edges, Anchor::of(m_program, edge), Runs::No, notTaken);
                }
            } else if (isEvaluated(operation)) {
                m_valueCell[operation] =
                    m_solver.addCell(m_values, {operation}, unknown, notVisited);
            } else if (kind == OperationKind::Parameter || kind == OperationKind::Variable) {
                valueCell(operation);
            }
        }
    }

    void declareTasks(FunctionId function) {
        const ControlFlow flow(m_program, function);
        std::uint32_t rank = 0;
        for (const BlockId block : flow.reversePostorder()) {
            const auto successors = m_program.blocks[block].successors;
            for (const OperationId operation : m_program.blocks[block].operations) {
                const bool branches =
                    operation == m_program.terminator(block) && !successors.empty();
                if (branches || isEvaluated(operation)) {
                    m_operationTask[operation] =
                        m_solver.addTask({operation}, m_valueWorklist, ++rank);
                }
            }
            // An edge ranks with its target, so a loop settles before what follows it is entered.
            for (const EdgeId edge : m_program.predecessors[block]) {
                m_edgeTask[edge] =
                    m_solver.addTask(Anchor::of(m_program, edge), m_edgeWorklist, ++rank);
            }
        }
    }

    Solver& m_solver;
    const Program& m_program;
    std::vector<FunctionId> m_functions;
    std::size_t m_functionsBegun = 0;
    ConstantDomain& m_values;
    ChainDomain<Runs>& m_blocks;
    ChainDomain<Runs>& m_edges;
    Folder& m_folder;
    std::uint32_t m_valueWorklist;
    std::uint32_t m_edgeWorklist;
    Table<OperationId, ValueCell> m_valueCell;
    Table<BlockId, RunsCell> m_blockCell;
    Table<EdgeId, RunsCell> m_edgeCell;
    Table<OperationId, TaskId> m_operationTask;
    Table<EdgeId, TaskId> m_edgeTask;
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
