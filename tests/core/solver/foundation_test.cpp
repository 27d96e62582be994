#include "core/debug/facts.h"
#include "core/debug/why.h"
#include "core/solver/solver.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

using namespace fixscope;

namespace {

enum class Lamp : std::uint32_t { Off, On };
constexpr std::array<State, 2> lampStates{{{"off"}, {"on", Tone::Precise}}};
constexpr Rule lampRule{"lit", "lit", "{self} is lit."};

/// Lights one cell in one step, because of another cell if it is given one.
class Lighter final : public Analysis {
public:
    Lighter(Solver& solver, OperationId operation, CellId cause = {})
        : domain(solver.addDomain<ChainDomain<Lamp>>(lampStates, Domain::Report::StateAlone)),
          cell(solver.addCell(domain, {operation}, Lamp::Off, lampRule)), m_solver(solver),
          m_task(solver.addTask({operation}, solver.addWorklist("lamp"), 0)), m_cause(cause) {}

    bool beginNextPhase() override {
        if (m_task) {
            m_solver.beginPhase("Light", Phase::Kind::Ascending);
            m_solver.queue(std::exchange(m_task, {}));
            return true;
        }
        return false;
    }
    void visit(TaskId /*task*/, const Anchor& /*anchor*/) override {
        m_solver.raise(domain, cell, Lamp::On, {lampRule, std::span(&m_cause, m_cause ? 1 : 0)});
    }

    ChainDomain<Lamp>& domain;
    Cell<Chain<Lamp>> cell;

private:
    Solver& m_solver;
    TaskId m_task;
    CellId m_cause;
};

} // namespace

class FoundationTest : public QObject {
    Q_OBJECT

private slots:
    void whyCrossesIntoTheFoundationWhoseFactsAreNotPrinted() {
        const auto program = test::runOn(test::optimisticLoop)->program;
        const OperationId label = program->label(BlockId(0));
        Solver solver({});
        Lighter below(solver, label);
        QVERIFY(solver.solveFoundation(below, "below"));
        Lighter above(solver, label, below.cell);
        const Trace trace = std::move(solver).run(above);
        const History history(*program, trace);

        QVERIFY(trace.converged && trace.end() == 2);
        QVERIFY(trace.domains.front().get() == &above.domain);
        QVERIFY(history.cellsOf(label).front() == above.cell);
        QVERIFY(isPrinted(history, above.cell) && !isPrinted(history, below.cell));
        const Answer answer = explain(history, {above.cell, history.horizonAt(2)});
        QCOMPARE(explain(history, answer.causes.at(0)).step, 1U);
        COMPARE_TEXT(trace.contexts[trace.cells[below.cell].anchor.context], "below");
    }

    void aFoundationThatStopsShortEndsTheRun() {
        Solver solver({.maxSteps = 0});
        Lighter below(solver, OperationId(0));
        QVERIFY(!solver.solveFoundation(below, "below"));
        Lighter above(solver, OperationId(0), below.cell);
        const Trace trace = std::move(solver).run(above);
        QVERIFY(!trace.converged && trace.stop == Stop::StepLimit && trace.end() == 0);
        QCOMPARE(trace.visits.size(), 1U);
    }
};

FIXSCOPE_TEST(FoundationTest)
#include "foundation_test.moc"
