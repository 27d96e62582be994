#include "core/debug/breakpoints.h"
#include "core/debug/narrator.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

using namespace fixscope;

class BreakpointsTest : public QObject {
    Q_OBJECT
    using Kind = Breakpoint::Kind;
    using Steps = std::vector<Moment>;

private slots:
    void eachKindHitsItsOwnSteps() {
        Locator locator(m_run->history);
        const auto hits = [&](const Breakpoint& breakpoint) {
            return findHits(locator, breakpoint).steps;
        };
        const Key a{"main", "a"};
        QCOMPARE(hits({Kind::Task, a}), (Steps{1, 3, 4, 5}));
        QCOMPARE(hits({Kind::Change, a}), (Steps{1, 4, 5}));
        QCOMPARE(hits({Kind::Reaches, a, "constant"}), (Steps{1, 5}));
        QCOMPARE(hits({Kind::Reaches, a, "7"}), (Steps{5}));
        QCOMPARE(hits({Kind::Rule, {}, "copy"}), (Steps{2, 3}));
        QCOMPARE(hits({Kind::Rule, a, "copy"}), (Steps{3}));
        QCOMPARE(hits({Kind::Descent}), (Steps{5}));
        COMPARE_TEXT(describe(locator, {Kind::Reaches, a, "7", 2}), "a becomes 7, from hit 2");
    }

    void continuingStopsAtTheNearestHitEitherWay() {
        Locator locator(m_run->history);
        std::vector<Breakpoint> breakpoints{{Kind::Change, {"main", "a"}, {}, 2},
                                            {Kind::Task, {"main", "b"}}};
        const std::vector<Hits> hits{findHits(locator, breakpoints[0]),
                                     findHits(locator, breakpoints[1])};
        const auto tour = [&](Moment from, Heading heading) {
            Steps steps;
            while (const auto halt = nextHalt(breakpoints, hits, from, heading)) {
                steps.push_back(from = halt->step);
            }
            return steps;
        };
        QCOMPARE(tour(0, Heading::Forward), (Steps{2, 4, 5}));
        QCOMPARE(tour(5, Heading::Reverse), (Steps{4, 2}));
        breakpoints[1].enabled = false;
        QCOMPARE(tour(0, Heading::Forward), (Steps{4, 5}));
        QCOMPARE(hits[0].countAt(4), 2U);
    }

    void runToHereGoesOnOrElseBack() {
        Locator locator(m_run->history);
        QCOMPARE(runTo(locator, {"main", "a"}, 1), 3U);
        QCOMPARE(runTo(locator, {"main", "b"}, 4), 2U);
        QVERIFY(!runTo(locator, {"main", "gone"}, 0));
    }

    void aBlockTaskStandsInForItsInstructions() {
        const auto run = test::runOn(test::optimisticLoop, {"live-variables"});
        Locator locator(run->history);
        const Steps steps = locator.visitsAt({"main", "next"});
        QVERIFY(!steps.empty());
        QCOMPARE(steps, locator.visitsAt({"main", "latch"}));
    }

    void keysFollowAnEditOrComeLoose() {
        const auto before = test::runOn(test::optimisticLoop);
        QString edited = test::optimisticLoop;
        edited.replace("%n = OpLoad", "%extra = OpLoad %int %count\n%n = OpLoad");
        const auto after = test::runOn(edited.replace("%twice", "%doubled").toStdString());
        Locator old(before->history);
        Locator now(after->history);
        for (const CellId cell : before->trace.cells.ids()) {
            const Key key = old.keyOf(cell);
            QCOMPARE(old.cellsAt(key).front(), cell);
            QCOMPARE(findHits(now, {Kind::Change, key}).isDetached, key.name == "twice");
            if (key.name != "twice") {
                COMPARE_TEXT(Narrator(after->history).name(now.cellsAt(key).at(0)),
                             Narrator(before->history).name(cell));
            }
        }
    }

    void everyOperationHasAKeyOfItsOwn() {
        for (const auto& run : test::runsOfEveryAnalysis()) {
            for (const auto naming : {Keys::Naming::Friendly, Keys::Naming::Ids}) {
                Keys keys(*run->program, naming);
                for (const OperationId operation : run->program->operations.ids()) {
                    QCOMPARE(keys.find(keys.scopeOf(operation), keys.nameOf(operation)), operation);
                }
            }
        }
    }

private:
    test::SharedRun m_run = test::runOn(R"({"fixscope-trace": 1}
{"node": "a"}
{"node": "b", "uses": ["a"]}
{"lattice": "constants"}
{"step": "a", "set": {"a": 1}}
{"step": "b", "set": {"b": 1}, "rule": "copy"}
{"step": "a", "set": {"a": 1}, "rule": "copy"}
{"step": "a", "set": {"a": "varying"}}
{"step": "a", "set": {"a": 7}}
)");
};

FIXSCOPE_TEST(BreakpointsTest)
#include "breakpoints_test.moc"
