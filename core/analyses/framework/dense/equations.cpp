// Turns a dense problem into cells and tasks: two cells and one task for each block.

#include "core/analyses/framework/dense/block_order.h"
#include "core/analyses/framework/dense/problem.h"

#include <algorithm>
#include <numeric>

namespace fixscope::dense {
namespace {

using FactCell = Cell<LatticeOfProblem>;

constexpr Rule nothingEnters{"nothing-enters", "nothing leads here",
                             "No edge that can run leads to {block}, so {self} stays {new}."};
constexpr Rule asBefore{"as-before", "no change", "That is no change, so {self} stays as it is.",
                        Rule::Role::Idle};
constexpr Rule widened{
    "widened", "widened",
    "What grew on the way round the loop might grow for ever, so it is widened: {new}."};
constexpr Rule narrowed{
    "narrowed", "narrowed",
    "The edges into {block} bring less than widening allowed for, so {self} is narrowed: {new}."};
constexpr Rule notNarrowed{"not-narrowed", "nothing to narrow",
                           "The edges into {block} bring nothing that narrows {self}.",
                           Rule::Role::Idle};

/// Up to this many inputs, a join reads them all at each visit, which makes the better story.
constexpr std::size_t narrowJoin = 8;
/// Up to this many blocks, all are on the worklist from the start, as in a textbook.
constexpr std::size_t smallFunction = 64;

class Equations final : public Analysis {
public:
    Equations(Solver& solver, const Request& request, Problem& problem)
        : m_solver(solver), m_program(request.program), m_problem(problem),
          m_words(*problem.traits.words), m_functions(request.functions),
          m_worklist(solver.addWorklist("block")), m_inPart(solver.addPart(std::string(inPart))),
          m_outPart(solver.addPart(std::string(outPart))), m_nodes(m_program.blocks.size()) {
        problem.prepare(m_functions);
        solver.reserve(2 * std::size_t{m_program.blocks.size()});
        for (const FunctionId function : m_functions) {
            declare(function);
        }
        problem.inputs = Lists<BlockId, Inflow>(m_nodes.size(), [&](auto add) { listInputs(add); });
        findLoops();
    }

    /// Each function is solved alone, and then narrowed.
    bool beginNextPhase() override {
        if (m_unqueued.empty()) {
            m_isNarrowing = !m_isNarrowing && m_begun > 0 && m_problem.traits.narrows &&
                            std::exchange(m_hasWidened, false);
            if (!m_isNarrowing && m_begun == m_functions.size()) {
                return false;
            }
            m_begun += m_isNarrowing ? 0 : 1;
            m_problem.enter(m_functions[m_begun - 1]);
            const std::string name = m_program.functionName(m_functions[m_begun - 1]);
            m_solver.beginPhase(m_isNarrowing ? name + ", narrowing" : name,
                                m_isNarrowing ? Phase::Kind::Descending : Phase::Kind::Ascending);
            m_unqueued = m_orders[m_begun - 1];
        }
        queueBatch();
        return true;
    }

    void visit(TaskId /*task*/, const Anchor& anchor) override {
        const BlockId block = m_program.operations[anchor.operation].block;
        Node& node = m_nodes[block];
        const Value old = m_solver.peek(node.entering);
        gather(block);
        const Value entering = m_solver.peek(node.entering);
        if (std::exchange(node.wasVisited, true) && entering == old) {
            m_solver.keep(node.leaving, Because(asBefore));
            return;
        }
        // Not `raise`: a transfer function that is not monotone should be seen to move down.
        m_solver.replace(node.leaving, m_problem.transfer(block, entering),
                         {m_words.transfer, {node.entering}});
    }

private:
    struct Node {
        FactCell entering;
        FactCell leaving;
        TaskId task;
        std::uint32_t rank = 0;
        /// The rank of the last block that loops back to this one, if any does.
        std::optional<std::uint32_t> loopEnd;
        /// The furthest loopEnd among the blocks that this one loops back to.
        std::optional<std::uint32_t> closes;
        bool isReachable = false;
        bool wasVisited = false;
    };

    /// Sets the fact that enters a block to the join of what its neighbours bring.
    void gather(BlockId block) {
        const Node& node = m_nodes[block];
        const Value old = m_solver.peek(node.entering);
        const auto inputs = m_problem.inputs[block];
        const bool widens = m_problem.traits.widens && node.loopEnd && !m_isNarrowing;
        // What comes round a loop is kept apart, since only that need be widened.
        std::optional<Value> ahead;
        std::optional<Value> around;
        const auto add = [&](std::optional<Value>& joined, Value value) {
            joined = joined ? m_problem.join(*joined, value) : value;
        };
        if (!chooseSlots(inputs.size()) || widens) {
            ahead = old;
        }
        if (m_problem.isBoundary(block)) {
            add(ahead, m_problem.boundary(m_program.blocks[block].function));
        }
        m_causes.clear();
        for (const std::uint32_t slot : m_slots) {
            const auto [edge, neighbour] = inputs[slot];
            const Node& source = m_nodes[neighbour];
            m_causes.push_back(source.leaving);
            add(widens && source.rank >= node.rank ? around : ahead,
                m_problem.cross(edge, m_solver.read(source.leaving, slot)));
        }
        if (!ahead) {
            m_solver.keep(node.entering, Because(nothingEnters));
            return;
        }
        if (m_isNarrowing && node.loopEnd) {
            const Value next = m_problem.narrow(old, *ahead);
            m_solver.replace(node.entering, next, {next == old ? notNarrowed : narrowed, m_causes});
            return;
        }
        const Value joined = around ? m_problem.join(*ahead, *around) : *ahead;
        m_solver.replace(node.entering, joined,
                         {inputs.empty() ? m_words.boundary : m_words.join, m_causes});
        if (const Value wide = joined == *ahead ? joined : m_problem.widen(*ahead, joined);
            wide != joined) {
            m_solver.replace(node.entering, wide, {widened, m_causes});
            m_hasWidened = true;
        }
    }

    /// Lists in m_slots the inputs that this visit must read, and tells whether that is all of
    /// them. While facts only rise, a wide join need only add those that changed.
    bool chooseSlots(std::size_t inputCount) {
        const auto changed = m_solver.changedSlots();
        if (inputCount <= narrowJoin || changed.empty() || m_isNarrowing) {
            m_slots.resize(inputCount);
            std::iota(m_slots.begin(), m_slots.end(), 0U);
            return true;
        }
        m_slots.assign(changed.begin(), changed.end());
        return false;
    }

    /// A large function is queued a loop at a time. Were all its blocks to wait at once, what each
    /// loop found late would travel alone through everything after it, in quadratic time.
    void queueBatch() {
        const bool isSmall = m_orders[m_begun - 1].size() <= smallFunction;
        std::optional<std::uint32_t> batchEnd;
        while (!m_unqueued.empty()) {
            const Node& node = m_nodes[m_unqueued.front()];
            m_unqueued = m_unqueued.subspan(1);
            m_solver.queue(node.task);
            batchEnd = std::max(batchEnd, node.closes);
            if (!isSmall && batchEnd == node.rank) {
                return;
            }
        }
    }

    void declare(FunctionId function) {
        const ControlFlow flow(m_program, function);
        std::vector<BlockId>& order = m_orders.emplace_back(orderBlocks(flow));
        if (m_problem.traits.unreachable == Unreachable::Omitted) {
            std::erase_if(order, [&](BlockId block) { return !flow.isReachable(block); });
        }
        if (!m_problem.isForward()) {
            std::ranges::reverse(order);
        }
        for (std::uint32_t rank = 0; const BlockId block : order) {
            const auto addCell = [&](std::uint32_t part) {
                return m_solver.addCell(m_problem,
                                        {m_program.label(block), part, Anchor::Kind::Block},
                                        m_problem.bottom(function), m_words.start);
            };
            Node& node = m_nodes[block];
            node.entering = addCell(m_inPart);
            node.leaving = addCell(m_outPart);
            if (!m_problem.isForward()) {
                std::swap(node.entering, node.leaving);
            }
            node.rank = rank++;
            node.task = m_solver.addTask(Anchor::of(m_program, block), m_worklist, node.rank);
            node.isReachable = flow.isReachable(block);
        }
    }

    template <typename Add>
    void listInputs(Add add) const {
        for (const EdgeId edge : m_program.edges.ids()) {
            const auto [from, to] = m_program.edges[edge];
            if (!m_nodes[from].task || !m_nodes[to].task) {
                continue;
            }
            if (!m_problem.isForward()) {
                add(from, {edge, to});
            } else if (m_nodes[from].isReachable == m_nodes[to].isReachable ||
                       m_problem.traits.unreachable == Unreachable::Included) {
                add(to, {edge, from});
            }
        }
    }

    /// An input that comes no earlier in the order than its block has come round a loop.
    void findLoops() {
        for (const BlockId block : m_nodes.ids()) {
            Node& node = m_nodes[block];
            for (const Inflow& input : m_problem.inputs[block]) {
                if (const std::uint32_t rank = m_nodes[input.neighbour].rank; rank >= node.rank) {
                    node.loopEnd = std::max(node.loopEnd.value_or(0), rank);
                }
            }
            for (const Inflow& input : m_problem.inputs[block]) {
                if (Node& source = m_nodes[input.neighbour]; source.rank >= node.rank) {
                    source.closes = std::max(source.closes, node.loopEnd);
                }
            }
        }
    }

    Solver& m_solver;
    const Program& m_program;
    Problem& m_problem;
    const Words& m_words;
    std::vector<FunctionId> m_functions;
    std::uint32_t m_worklist;
    std::uint32_t m_inPart;
    std::uint32_t m_outPart;
    Table<BlockId, Node> m_nodes;
    /// Each function's blocks, in the direction of the flow.
    std::vector<std::vector<BlockId>> m_orders;

    std::size_t m_begun = 0;
    std::span<const BlockId> m_unqueued;
    bool m_hasWidened = false;
    bool m_isNarrowing = false;

    // Scratch space, kept between visits to save allocations.
    std::vector<std::uint32_t> m_slots;
    std::vector<CellId> m_causes;
};

} // namespace

std::unique_ptr<Analysis> makeAnalysis(Solver& solver, const Request& request, Problem& problem) {
    return std::make_unique<Equations>(solver, request, problem);
}

} // namespace fixscope::dense
