// Divergence analysis: which values may differ between the invocations of a shader, and which
// blocks only some of them may reach (Coutinho and others, "Divergence analysis and
// optimizations", 2011). The rules are those of SPIRV-Tools' linter.
//
// Divergence starts at reads of memory and spreads in three ways: from an operand to a result,
// from a condition to the blocks that are control dependent on its branch, and from a block to
// the phis that name it.

#include "core/analyses/divergence.h"

#include "core/analyses/divergence_rules.h"
#include "core/formats/spirv/memory.h"
#include "core/ir/control_flow.h"

#include <numeric>
#include <ranges>

namespace fixscope::divergence {
namespace {

enum class Level : std::uint32_t { Uniform, PartiallyUniform, Divergent };
using LevelCell = Cell<Chain<Level>>;

constexpr std::array<State, 3> states{{{"uniform", Tone::Precise},
                                       {"partially-uniform", Tone::Partial},
                                       {"divergent", Tone::Coarse}}};

/// One thing that a task's level is the highest of.
struct Input {
    OperationId source;
    const Rule* rule = nullptr;
    OperationId about = {};
    /// Partially uniform counts as divergent here.
    bool escalates = false;
};

class Divergence final : public Analysis {
public:
    Divergence(Solver& solver, const Request& request)
        : m_solver(solver), m_module(dynamic_cast<const spirv::Module&>(request.program)),
          m_functions(request.functions), m_bases(m_module),
          m_levels(solver.addDomain<ChainDomain<Level>>(states, Domain::Report::WithCause)),
          m_worklist(solver.addWorklist("task")), m_cell(m_module.operations.size()),
          m_jumpsEnd(m_module.blocks.size()) {
        solver.reserve(m_module.operations.size());
        std::vector<ControlDependence> dependences;
        for (const FunctionId function : m_functions) {
            const ControlFlow flow(m_module, function);
            declareCells(function, flow);
            findJumpsEnds(flow);
            std::ranges::copy(flow.controlDependences(), std::back_inserter(dependences));
            m_orders.emplace_back(flow.reversePostorder().begin(), flow.reversePostorder().end());
        }
        m_decidingEdges = Lists<BlockId, EdgeId>(m_module.blocks.size(), [&](auto add) {
            for (const auto [edge, block] : dependences) {
                add(block, edge);
            }
        });
    }

    /// Each function is solved alone, and everything in it that can run is evaluated once at least.
    bool beginNextPhase() override {
        if (m_functionsBegun == m_functions.size()) {
            return false;
        }
        m_solver.beginPhase(m_module.functionName(m_functions[m_functionsBegun]),
                            Phase::Kind::Ascending);
        std::uint32_t rank = 0;
        for (const BlockId block : m_orders[m_functionsBegun++]) {
            for (const OperationId operation : m_module.blocks[block].operations) {
                if (m_module.operations[operation].hasResult && !isMarker(operation)) {
                    m_solver.queue(m_solver.addTask(anchorOf(operation), m_worklist, ++rank));
                }
            }
        }
        return true;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const OperationId operation = anchor.operation;
        if (anchor.kind == Anchor::Kind::Block) {
            visitBlock(m_module.operations[operation].block);
        } else if (m_module.operations[operation].kind == OperationKind::Opaque) {
            raise(operation, Level::Divergent, Because(opaque));
        } else if (spirv::isRead(m_module.opcode(operation))) {
            visitRead(operation);
        } else {
            visitValue(operation);
        }
        if (m_solver.peek(m_cell[operation]) == Level::Divergent) {
            m_solver.retire(task);
        }
    }

private:
    /// Only the storage class of the variable counts.
    void visitRead(OperationId read) {
        const auto operands = m_module.operands(read);
        const OperationId base = m_bases.of(operands.front());
        const auto conclude = [&](Level level, const Rule& rule) {
            raise(read, level, {rule, {}, base});
        };
        if (m_module.opcode(base) != spv::OpVariable) {
            return conclude(Level::Divergent, readsUnknown);
        }
        switch (m_module.instruction(base).arguments.front()) {
        case spv::StorageClassInput:
            return m_module.decoration(base, spv::DecorationFlat)
                       ? conclude(Level::PartiallyUniform, readsFlat)
                       : conclude(Level::Divergent, readsInput);
        case spv::StorageClassFunction:
        case spv::StorageClassPrivate:
        case spv::StorageClassOutput:
        case spv::StorageClassWorkgroup:
        case spv::StorageClassStorageBuffer:
        case spv::StorageClassPhysicalStorageBuffer:
        case spv::StorageClassImage:
        case spv::StorageClassAtomicCounter:
        case spv::StorageClassGeneric:
            return conclude(Level::Divergent, readsWritable);
        default:
            return conclude(Level::Uniform, readsShared);
        }
    }

    /// A result is as divergent as its operands, and a phi's operands include its blocks.
    void visitValue(OperationId operation) {
        const auto operands = m_module.operands(operation);
        const Rule& whenUniform = operands.empty() ? noOperands : operandsUniform;
        joinInputs(operation, operands.size(), whenUniform, [&](std::uint32_t slot) {
            const bool isLabel = m_module.operations[operands[slot]].kind == OperationKind::Label;
            return Input{operands[slot], isLabel ? &pathRaises : &operandRaises};
        });
    }

    /// A block is as divergent as each branch that decides whether it runs: as the block that the
    /// branch is in, and as its condition.
    void visitBlock(BlockId block) {
        const auto edges = m_decidingEdges[block];
        const OperationId label = m_module.label(block);
        for (const EdgeId edge : m_solver.changedSlots().empty() ? edges : edges.first(0)) {
            const BlockId from = m_module.edges[edge].from;
            if (spirv::findOpcode(m_module.opcode(m_module.terminator(from))) == nullptr) {
                return raise(label, Level::Divergent, {opaqueBranch, {}, m_module.label(from)});
            }
        }
        const Rule& whenUniform = edges.empty() ? unconditional : branchesUniform;
        joinInputs(label, 2 * edges.size(), whenUniform, [&](std::uint32_t slot) {
            const auto [from, to] = m_module.edges[edges[slot / 2]];
            const OperationId decider = m_module.label(from);
            if (slot % 2 == 0) {
                return Input{m_module.condition(from), &conditionRaises, decider,
                             m_jumpsEnd[to] != m_jumpsEnd[block]};
            }
            return Input{decider, &sourceRaises, decider};
        });
    }

    /// Raises `operation` to the highest of its inputs. A later visit reads only those that
    /// changed.
    template <typename InputAt>
    void joinInputs(OperationId operation, std::size_t count, const Rule& whenUniform,
                    InputAt inputAt) {
        const auto changed = m_solver.changedSlots();
        m_slots.assign(changed.begin(), changed.end());
        if (changed.empty()) {
            m_slots.resize(count);
            std::iota(m_slots.begin(), m_slots.end(), 0U);
        }
        Level highest = m_solver.peek(m_cell[operation]);
        Input cause;
        m_causes.clear();
        for (const std::uint32_t slot : m_slots) {
            Input input = inputAt(slot);
            if (!input.source) {
                continue;
            }
            const LevelCell cell = cellOf(input.source);
            m_causes.push_back(cell);
            Level level = m_solver.read(cell, slot);
            if (level == Level::PartiallyUniform && input.escalates) {
                level = Level::Divergent;
                input.rule = &mayNotReconverge;
            }
            if (level > highest) {
                highest = level;
                cause = input;
            }
        }
        if (cause.source) {
            raise(operation, highest, {*cause.rule, {m_cell[cause.source]}, cause.about});
        } else {
            raise(operation, highest, {changed.empty() ? whenUniform : nothingNew, m_causes});
        }
    }

    void raise(OperationId operation, Level level, const Because& because) {
        m_solver.raise(m_levels, m_cell[operation], level, because);
    }

    // What follows only sets the stage.

    /// Follows plain jumps from each block to the first block that ends otherwise. If a branch's
    /// target and a block that depends on it have the same end, no paths part between the two.
    void findJumpsEnds(const ControlFlow& flow) {
        for (const BlockId block : std::views::reverse(flow.reversePostorder())) {
            const bool jumps = m_module.opcode(m_module.terminator(block)) == spv::OpBranch;
            m_jumpsEnd[block] =
                jumps ? m_jumpsEnd[m_module.edges[m_module.blocks[block].successors.front()].to]
                      : block;
        }
    }

    bool isMarker(OperationId operation) const {
        if (m_module.operations[operation].kind != OperationKind::Annotation) {
            return false;
        }
        const spirv::Term* term = m_module.extended(operation).term;
        return term != nullptr && (term->name == "DebugLine" || term->name == "DebugNoLine" ||
                                   term->name == "DebugScope" || term->name == "DebugNoScope");
    }

    Anchor anchorOf(OperationId operation) const {
        const bool isLabel = m_module.operations[operation].kind == OperationKind::Label;
        return {operation, 0, isLabel ? Anchor::Kind::Block : Anchor::Kind::Operation};
    }

    /// A global gets its cell when it is first used.
    LevelCell cellOf(OperationId operation) {
        if (!m_cell[operation]) {
            const OperationKind kind = m_module.operations[operation].kind;
            declare(operation, kind == OperationKind::Constant ? literal : global);
        }
        return m_cell[operation];
    }

    void declare(OperationId id, const Rule& rule) {
        const Operation& operation = m_module.operations[id];
        const bool isUnknown = operation.kind == OperationKind::Opaque && !operation.block;
        m_cell[id] =
            m_solver.addCell(m_levels, anchorOf(id), isUnknown ? Level::Divergent : Level::Uniform,
                             isUnknown ? opaque : rule);
    }

    void declareCells(FunctionId id, const ControlFlow& flow) {
        const Function& function = m_module.functions[id];
        for (const OperationId operation : function.operations) {
            const BlockId block = m_module.operations[operation].block;
            if (!m_module.operations[operation].hasResult || operation == function.header) {
                continue;
            }
            if (m_module.operations[operation].kind == OperationKind::Parameter) {
                declare(operation, parameter);
            } else if (!block || isMarker(operation)) {
                declare(operation, marker);
            } else {
                declare(operation, flow.isReachable(block) ? notVisited : neverRuns);
            }
        }
    }

    Solver& m_solver;
    const spirv::Module& m_module;
    std::vector<FunctionId> m_functions;
    std::size_t m_functionsBegun = 0;
    spirv::PointerBases m_bases;
    ChainDomain<Level>& m_levels;
    std::uint32_t m_worklist;
    Table<OperationId, LevelCell> m_cell;
    /// For each function, its blocks in reverse postorder.
    std::vector<std::vector<BlockId>> m_orders;
    Lists<BlockId, EdgeId> m_decidingEdges;
    Table<BlockId, BlockId> m_jumpsEnd;

    // Scratch space, kept between visits to save allocations.
    std::vector<std::uint32_t> m_slots;
    std::vector<CellId> m_causes;
};

} // namespace

const AnalysisInfo info{"divergence", "Divergence", implements<spirv::Module>,
                        construct<Divergence>};

} // namespace fixscope::divergence
