#include "core/debug/diagnosis.h"
#include "core/debug/narrator.h"
#include "core/support/system/file.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/number_domain.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace fixscope;

namespace {

enum class Count : std::uint32_t {};

using CountDomain = test::NumberDomain<Chain<Count>>;

/// Three cells in a ring. The first is `next` of the last, and each other copies the one before.
class Ring final : public Analysis {
public:
    using Next = std::function<std::uint32_t(std::uint32_t)>;

    Ring(Solver& solver, const Program& program, Next next)
        : m_solver(solver), m_next(std::move(next)) {
        auto& counts = solver.addDomain<CountDomain>("count");
        const std::uint32_t worklist = solver.addWorklist("task");
        solver.beginPhase("ring", Phase::Kind::Ascending);
        for (std::uint32_t place = 0; place < 3; ++place) {
            const Anchor anchor = Anchor::of(program, BlockId(place));
            m_cells.push_back(solver.addCell(counts, anchor, {}, rule));
            solver.queue(solver.addTask(anchor, worklist, place));
        }
    }

    bool beginNextPhase() override { return false; }
    void visit(TaskId task, const Anchor& /*anchor*/) override {
        const auto source = m_cells[(task.value + 2) % 3];
        const auto read = static_cast<std::uint32_t>(m_solver.read(source));
        m_solver.replace(m_cells[task.value], Count{task.value == 0 ? m_next(read) : read},
                         {rule, {source}});
    }

private:
    static constexpr Rule rule{"next", "next", "It follows {0}."};

    Solver& m_solver;
    Next m_next;
    std::vector<Cell<Chain<Count>>> m_cells;
};

test::SharedRun runRing(const Ring::Next& next, SolverSettings settings = {}) {
    const auto module = test::runOn(test::optimisticLoop);
    settings.maxChanges = 2000;
    Solver solver(std::move(settings));
    Ring ring(solver, *module->program, next);
    return std::make_shared<Run>(module->input, module->program, RunOptions(),
                                 std::move(solver).run(ring));
}

QString wordsOn(const Run& run) {
    std::string words;
    for (const Remark& remark : describe(run.history, diagnose(run.history))) {
        words += remark.text + '\n';
    }
    return QString::fromStdString(words);
}

} // namespace

class DiagnosisTest : public QObject {
    Q_OBJECT

private slots:
    void aCycleStopsByItselfAndIsMeasured() {
        // 0 1 2 3 4 5 2 3 4 5 ...
        const auto run = runRing([](std::uint32_t count) { return count == 5 ? 2 : count + 1; });
        QCOMPARE(run->trace.stop, Stop::Cycle);
        QVERIFY(run->trace.end() < 1000);
        const Diagnosis diagnosis = diagnose(run->history);
        QCOMPARE(diagnosis.kind, Diagnosis::Kind::Cycle);
        QCOMPARE(diagnosis.cycle->period, 12U);
        QCOMPARE(diagnosis.cycle->start, 6U);
        QCOMPARE(diagnosis.cells.size(), 3U);
        QVERIFY(wordsOn(*run).contains("not monotone is step 16: %entry goes from 5 to 2. It "
                                       "follows %body.\nit read %body = 5"));
    }

    void aCycleIsFoundUnderEveryOrder() {
        for (const char* order : {"lifo", "rpo", "round-robin", "random:1", "random:2"}) {
            const auto run =
                runRing([](std::uint32_t count) { return 1 - count; }, {Order::parse(order)});
            QCOMPARE(run->trace.stop, Stop::Cycle);
            QCOMPARE(diagnose(run->history).kind, Diagnosis::Kind::Cycle);
        }
    }

    void aLongCycleIsNotTakenForAClimb() {
        const auto run = runRing([](std::uint32_t count) { return (count + 1) % 200; });
        QCOMPARE(run->trace.stop, Stop::Cycle);
        QCOMPARE(diagnose(run->history).cycle->period, 600U);
    }

    void aClimbStopsByItselfAndNamesItsCells() {
        const auto run = runRing([](std::uint32_t count) { return count + 1; });
        QCOMPARE(run->trace.stop, Stop::Climb);
        QVERIFY(run->trace.end() < 20'000);
        const Diagnosis diagnosis = diagnose(run->history);
        QCOMPARE(diagnosis.kind, Diagnosis::Kind::Climb);
        QCOMPARE(diagnosis.cells.size(), 3U);
        QVERIFY(!diagnosis.firstNotMonotone);
        QVERIFY(wordsOn(*run).contains("0 → 1 → 2 → … →"));
    }

    void aLongRunThatEndsIsLeftAlone() {
        const auto run = runRing([](std::uint32_t count) { return std::min(count + 1, 1500U); });
        QVERIFY(run->trace.converged);
        QCOMPARE(wordsOn(*run), "");
    }

    void theSizeOfATraceIsBounded() {
        SolverSettings settings;
        settings.maxTraceBytes = 10'000;
        const auto run = runRing([](std::uint32_t count) { return count + 1; }, settings);
        QCOMPARE(run->trace.stop, Stop::MemoryLimit);
        QVERIFY(run->trace.bytes() < 20'000);
    }

    void aRunCutShortIsOnlySlow() {
        const auto run = test::runOn(test::optimisticLoop, {.maxSteps = 20});
        const Diagnosis diagnosis = diagnose(run->history);
        QCOMPARE(diagnosis.kind, Diagnosis::Kind::Slow);
        QVERIFY(diagnosis.tasks.front().count > 1);
        QVERIFY(wordsOn(*run).contains("step limit after 20 steps"));
    }

    void identitiesMustRepeatInTheSamePattern() {
        // Each round makes one identity and swaps who holds it, which only two rounds undo.
        std::string trace = R"({"fixscope-trace": 1}
{"node": "a"}
{"node": "b"}
{"node": "c"}
{"lattice": "phis", "fresh": "phi"}
)";
        for (int round = 1; round <= 8; ++round) {
            trace += fmt::format(
                         R"({{"step": "a", "set": {{"a": "phi{}", "b": "phi0", "c": "phi{}"}}}})",
                         round, round % 2 == 0 ? 0 : round) +
                     '\n';
        }
        const Diagnosis diagnosis = diagnose(test::runOn(trace)->history);
        QCOMPARE(diagnosis.kind, Diagnosis::Kind::Cycle);
        QCOMPARE(diagnosis.cycle->period, 2U);
    }

    void thePhiRuleOf2018IsCaughtAndItsPhiNamed() {
        const std::string module =
            readFile(test::projectFile("resources/examples/endless-phi.hlo"));
        const auto run = test::runOn(module, {"dataflow", "phi-2018"});
        QCOMPARE(run->trace.stop, Stop::Cycle);
        const Diagnosis diagnosis = diagnose(run->history);
        QCOMPARE(diagnosis.births.size(), 1U);
        COMPARE_TEXT(Narrator(run->history).name(run->trace.updates[diagnosis.births[0]].cell),
                     "%held{}");
        QVERIFY(diagnosis.firstNotMonotone);
        QVERIFY(test::runOn(module, {"dataflow", "phi-2018-fixed"})->trace.converged);
    }

    void aTaskThatWasNotWokenIsNamed() {
        const std::string opening = R"({"fixscope-trace": 1}
{"node": "a"}
{"node": "b", "uses": ["a"]}
{"lattice": "constants"}
{"step": "b", "read": ["a"]}
{"step": "a", "set": {"a": 1}}
)";
        const std::string end = R"({"end": "fixpoint"})";
        QVERIFY(wordsOn(*test::runOn(opening + end))
                    .contains("b read a at step 1, which changed at step 2"));
        QCOMPARE(wordsOn(*test::runOn(opening + R"({"step": "b", "read": ["a"]})" + '\n' + end)),
                 "");
    }
};

FIXSCOPE_TEST(DiagnosisTest)
#include "diagnosis_test.moc"
