#include "core/analyses/registry.h"
#include "core/debug/tally.h"
#include "core/debug/waiting.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace fixscope;

namespace {

using Stay = std::tuple<TaskId, Moment, CellId>;

/// The state in which a solver that was stopped at some step was left. No index goes into it.
struct Stopped {
    std::vector<Value> values;
    std::vector<Stay> waiting;
    std::vector<std::uint32_t> counts;
};

Stopped solveUpTo(const Run& whole, Moment moment) {
    RunOptions options = whole.options;
    options.maxSteps = moment;
    const Trace trace = solve(*whole.program, options);
    Stopped stopped{{trace.finalValues.begin(), trace.finalValues.end()},
                    {},
                    std::vector<std::uint32_t>(trace.worklists.size())};
    // A cell that is made later has its first value all along. A run that stops within its
    // foundation goes on to declare cells other than those that the foundation would have.
    const auto made = std::ranges::mismatch(trace.cells, whole.trace.cells, {},
                                            &CellRecord::initialRule, &CellRecord::initialRule);
    stopped.values.resize(static_cast<std::size_t>(made.in1 - trace.cells.begin()));
    for (CellId cell(stopped.values.size()); cell.value < whole.trace.cells.size(); ++cell.value) {
        stopped.values.push_back(whole.trace.cells[cell].initial);
    }
    for (const Visit& visit : std::span(trace.visits).subspan(moment)) {
        stopped.waiting.emplace_back(visit.task, visit.queuedAt, visit.wokenBy);
        ++stopped.counts[trace.tasks[visit.task].worklist];
    }
    std::ranges::sort(stopped.waiting);
    return stopped;
}

} // namespace

class SeekingTest : public QObject {
    Q_OBJECT

private slots:
    void seekingEqualsSolvingUpToTheStep_data() {
        QTest::addColumn<QString>("analysis");
        QTest::addColumn<QString>("order");
        for (const char* analysis : {"ccp", "divergence", "live-variables"}) {
            for (const char* order : {"fifo", "lifo", "rpo", "round-robin", "random:3"}) {
                QTest::addRow("%s %s", analysis, order) << analysis << order;
            }
        }
    }

    void seekingEqualsSolvingUpToTheStep() {
        QFETCH(QString, analysis);
        QFETCH(QString, order);
        for (unsigned seed = 0; seed < 12; ++seed) {
            const auto run =
                test::runOn(test::drawShader(seed),
                            {analysis.toStdString(), "default", Order::parse(order.toStdString())});
            const Waiting waiting(run->trace);
            const auto everything = run->program->operations.ids();
            const Tally tally(run->history, {&everything, 1});
            std::vector<Stopped> expected;
            for (Moment moment = 0; moment <= run->trace.end(); ++moment) {
                expected.push_back(solveUpTo(*run, moment));
            }
            // Each moment is come to from several others, near and far, before it and after.
            std::vector<Moment> tour(3 * expected.size());
            std::iota(tour.begin(), tour.end(), 0);
            std::ranges::shuffle(tour, std::mt19937(seed));
            for (const Moment stop : tour) {
                const Moment moment = stop / 3;
                checkValuesAndWorklist(*run, waiting, moment, expected[moment]);
                checkTally(*run, tally, moment, expected);
                QVERIFY2(!QTest::currentTestFailed(),
                         qPrintable(QString("seed %1, step %2").arg(seed).arg(moment)));
            }
        }
    }

    void changesAreFoundInBothDirections() {
        const auto run = test::runOn(test::drawShader(3), {"divergence"});
        const Moment end = run->trace.end();
        const auto changes = [&](Moment step) {
            return std::ranges::any_of(run->trace.updatesOf(step), [&](UpdateId id) {
                return run->trace.updates[id].changed();
            });
        };
        for (Moment moment = 1; moment < end; ++moment) {
            Moment next = moment + 1;
            while (next < end && !changes(next)) {
                ++next;
            }
            Moment previous = moment - 1;
            while (previous > 0 && !changes(previous)) {
                --previous;
            }
            QCOMPARE(run->history.nextChange(moment), next);
            QCOMPARE(run->history.previousChange(moment), previous);
        }
    }

private:
    static void checkValuesAndWorklist(const Run& run, const Waiting& waiting, Moment moment,
                                       const Stopped& expected) {
        for (const CellId cell : run.trace.cells.ids()) {
            QCOMPARE(run.history.valueAt(cell, moment), expected.values[cell.value]);
        }
        const auto positions = waiting.at(moment, SIZE_MAX);
        std::vector<Stay> stays;
        for (const std::uint32_t position : positions) {
            const Visit& visit = run.trace.visits[position];
            stays.emplace_back(visit.task, visit.queuedAt, visit.wokenBy);
        }
        std::ranges::sort(stays);
        QVERIFY(stays == expected.waiting);
        QVERIFY(
            std::ranges::equal(waiting.at(moment, 2),
                               std::span(positions).first(std::min<std::size_t>(2, stays.size()))));
        for (std::uint32_t worklist = 0; worklist < expected.counts.size(); ++worklist) {
            QCOMPARE(waiting.count(worklist, moment), expected.counts[worklist]);
        }
    }

    static void checkTally(const Run& run, const Tally& tally, Moment moment,
                           std::span<const Stopped> expected) {
        Tally::Counts counts{};
        std::uint32_t final = 0;
        for (const CellId cell : run.trace.cells.ids()) {
            const CellRecord& record = run.trace.cells[cell];
            if (record.domain != &run.trace.mainDomain() || record.anchor.context != 0) {
                continue;
            }
            const Value value = expected[moment].values[cell.value];
            ++counts[static_cast<std::size_t>(record.domain->state(value).tone)];
            final += std::ranges::all_of(expected.subspan(moment), [&](const Stopped& later) {
                return later.values[cell.value] == value;
            });
        }
        QVERIFY(tally.at(moment) == counts);
        QCOMPARE(tally.finalAt(moment), final);
    }
};

FIXSCOPE_TEST(SeekingTest)
#include "seeking_test.moc"
