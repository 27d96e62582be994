#include "core/solver/solver.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/number_domain.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <set>

using namespace fixscope;

namespace {

const std::vector<std::string> everyOrder{"fifo",        "lifo",     "rpo",
                                          "round-robin", "random:1", "random:99"};

struct BitSets {
    enum class Element : std::uint32_t {};

    static std::uint32_t bits(Element set) { return static_cast<std::uint32_t>(set); }
    static Element bottom() { return {}; }
    static Element join(Element left, Element right) { return Element{bits(left) | bits(right)}; }
    static bool lessOrEqual(Element left, Element right) { return join(left, right) == right; }
};

using BitSetDomain = test::NumberDomain<BitSets>;

/// A dense backward analysis in the form of liveness, with made-up uses and definitions.
class BackwardBits final : public Analysis {
public:
    BackwardBits(Solver& solver, const Program& program)
        : m_solver(solver), m_program(program), m_sets(solver.addDomain<BitSetDomain>("set")),
          m_worklist(solver.addWorklist("block")) {
        for (const BlockId block : program.blocks.ids()) {
            m_in.add(solver.addCell(m_sets, Anchor::of(program, block), {}, rule));
        }
    }

    static std::uint32_t transfer(BlockId block, std::uint32_t out) {
        return (out & ~(0x10204U << block.value % 7)) | 1U << (block.value * 5 % 24);
    }

    bool beginNextPhase() override {
        if (std::exchange(m_hasBegun, true)) {
            return false;
        }
        m_solver.beginPhase("backward", Phase::Kind::Ascending);
        for (const BlockId block : m_program.blocks.ids()) {
            m_solver.queue(m_solver.addTask(Anchor::of(m_program, block), m_worklist,
                                            m_program.blocks.size() - block.value));
        }
        return true;
    }

    void visit(TaskId task, const Anchor& /*anchor*/) override {
        const BlockId block(task.value);
        std::uint32_t out = 0;
        for (const EdgeId edge : m_program.blocks[block].successors) {
            out |= BitSets::bits(m_solver.read(m_in[m_program.edges[edge].to]));
        }
        m_solver.replace(m_in[block], BitSets::Element{transfer(block, out)}, Because(rule));
    }

private:
    static constexpr Rule rule{"transfer", "", ""};

    Solver& m_solver;
    const Program& m_program;
    BitSetDomain& m_sets;
    std::uint32_t m_worklist;
    Table<BlockId, Cell<BitSets>> m_in;
    bool m_hasBegun = false;
};

/// The least fixpoint, by sweeps that know nothing of worklists.
std::vector<std::uint32_t> sweepBackward(const Program& program) {
    std::vector<std::uint32_t> in(program.blocks.size());
    for (std::vector<std::uint32_t> last; last != in;) {
        last = in;
        for (const BlockId block : program.blocks.ids()) {
            std::uint32_t out = 0;
            for (const EdgeId edge : program.blocks[block].successors) {
                out |= last[program.edges[edge].to.value];
            }
            in[block.value] = BackwardBits::transfer(block, out);
        }
    }
    return in;
}

/// Without the causes that divergence prints, since the first to arrive depends on the order.
std::set<std::string> fixpointOf(const Run& run) {
    std::set<std::string> values;
    for (const CellId cell : run.trace.cells.ids()) {
        const CellRecord& record = run.trace.cells[cell];
        if (run.program->functionOf(record.anchor.operation) && record.anchor.context == 0 &&
            record.domain->report() != Domain::Report::Nothing) {
            values.insert(run.program->id(record.anchor.operation) + ' ' +
                          record.domain->text(run.trace.finalValues[cell], ValueStyle::printed()));
        }
    }
    return values;
}

} // namespace

class OrdersTest : public QObject {
    Q_OBJECT

private slots:
    void sparseAnalysesReachOneFixpoint() {
        unsigned seedsWhereOrderTells = 0;
        for (unsigned seed = 0; seed < 150; ++seed) {
            const auto module = test::runOn(test::drawShader(seed));
            std::set<Moment> lengths;
            for (RunOptions options :
                 {RunOptions{"ccp"}, RunOptions{"ccp", "upstream"}, RunOptions{"divergence"},
                  RunOptions{"divergence", "upstream"}}) {
                const auto expected = fixpointOf(*solveAgain(*module, options));
                for (const std::string& order : everyOrder) {
                    options.order = Order::parse(order);
                    const auto run = solveAgain(*module, options);
                    QVERIFY2(run->trace.converged && fixpointOf(*run) == expected,
                             qPrintable(QString("seed %1, %2 %3, %4")
                                            .arg(seed)
                                            .arg(options.analysis.c_str(), options.rules.c_str(),
                                                 order.c_str())));
                    for (const Update& update : run->trace.updates) {
                        QVERIFY(!run->trace.breaksMonotonicity(update));
                    }
                    lengths.insert(run->trace.end());
                }
            }
            seedsWhereOrderTells += lengths.size() > 4 ? 1 : 0;
        }
        QVERIFY(seedsWhereOrderTells > 75);
    }

    void aDenseBackwardAnalysisReachesTheLeastFixpoint() {
        for (unsigned seed = 0; seed < 150; ++seed) {
            const auto program = test::runOn(test::drawShader(seed))->program;
            const auto expected = sweepBackward(*program);
            for (const std::string& order : everyOrder) {
                Solver solver({Order::parse(order)});
                BackwardBits analysis(solver, *program);
                const Trace trace = std::move(solver).run(analysis);
                QVERIFY(trace.converged);
                QVERIFY(std::ranges::equal(trace.finalValues, expected, {}, [](Value value) {
                    return static_cast<std::uint32_t>(value);
                }));
            }
        }
    }

    void eachOrderHandsOutItsOwnNextTask() {
        const auto handedOut = [](const std::string& order) {
            Worklist worklist(Order::parse(order));
            std::string tasks;
            const auto push = [&](std::uint32_t rank) {
                worklist.push({TaskId(rank), 0, {}}, rank);
            };
            for (const std::uint32_t rank : {4U, 2U, 6U}) {
                push(rank);
            }
            tasks += std::to_string(worklist.pop().task.value);
            push(1);
            while (!worklist.empty()) {
                tasks += std::to_string(worklist.pop().task.value);
            }
            return tasks;
        };
        COMPARE_TEXT(handedOut("fifo"), "4261");
        COMPARE_TEXT(handedOut("lifo"), "6124");
        COMPARE_TEXT(handedOut("rpo"), "2146");
        COMPARE_TEXT(handedOut("round-robin"), "2461");
        COMPARE_TEXT(handedOut("random:5"), handedOut("random:5"));
    }

    void aChosenTaskRunsOutOfTurn() {
        for (const std::string& order : everyOrder) {
            RunOptions options{"divergence", "upstream", Order::parse(order)};
            const auto usual = test::runOn(test::optimisticLoop, options);
            const TaskId chosen = usual->trace.visits[7].task;
            options.choices = {{2, chosen}, {3, chosen}, {4, TaskId(9999)}};
            const auto run = solveAgain(*usual, options);
            QCOMPARE(run->trace.visits[0].task, usual->trace.visits[0].task);
            QCOMPARE(run->trace.visits[1].task, chosen);
            QVERIFY(fixpointOf(*run) == fixpointOf(*usual));
        }
    }
};

FIXSCOPE_TEST(OrdersTest)
#include "orders_test.moc"
