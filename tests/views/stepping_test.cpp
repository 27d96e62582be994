#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/graph/graph_view.h"
#include "views/panels/timeline_panel.h"

#include <QStatusBar>

using namespace fixscope;
using test::Window;

class SteppingTest : public QObject {
    Q_OBJECT

private slots:
    void aUsersFileOpensAtTheFixpoint() {
        const Window window(loop);
        QCOMPARE(window.document().cursor(), window.document().trace().end());
        QVERIFY(window.bench().statusBar()->currentMessage().startsWith("Solved in"));
        QCOMPARE(window.rows("Listing").filter("%k = Phi"), QStringList{"%k = Phi 1, %k2  1"});
        QVERIFY(window.label("Headline").contains("1 branch always goes one way"));
        window.clickRow("Listing", "BranchConditional %same");
        QVERIFY(window.rows("Reasons").value(0).contains("%same is true"));
        QCOMPARE(window.rows("Listing").filter("%reset:"), QStringList{"%reset:  not reached"});
    }

    void steppingBackUndoesSteppingForward() {
        const Window window(loop);
        const auto shown = [&] {
            return window.rows("Listing") + window.rows("Waiting tasks") + window.rows("Causes") +
                   QStringList{window.label("Explanation"), window.label("Step")};
        };
        window.press("Home");
        QCOMPARE(window.rows("Listing").filter("%k = Phi"),
                 QStringList{"%k = Phi 1, %k2  unknown"});
        QList<QStringList> seen{shown()};
        for (Moment step = 1; step <= window.document().trace().end(); ++step) {
            window.press("F10");
            QCOMPARE(window.document().cursor(), step);
            QVERIFY(window.label("Explanation").endsWith('.'));
            seen << shown();
        }
        QVERIFY(window.rows("Waiting tasks").isEmpty());
        for (; !seen.isEmpty(); window.press("Shift+F10")) {
            QCOMPARE(shown(), seen.takeLast());
        }
        QCOMPARE(window.document().cursor(), 0U);
    }

    void nextChangeSkipsStepsThatChangeNothing() {
        const Window window(loop);
        const Trace& trace = window.document().trace();
        window.press("Shift+F5");
        std::vector<Moment> expected;
        for (const Update& update : trace.updates) {
            if (update.changed() && (expected.empty() || expected.back() != update.step)) {
                expected.push_back(update.step);
            }
        }
        QVERIFY(expected.size() < trace.end());
        for (const Moment step : expected) {
            window.press("F11");
            QCOMPARE(window.document().cursor(), step);
        }
        window.press("Shift+F11");
        QCOMPARE(window.document().cursor(), expected[expected.size() - 2]);
        window.press("F5");
        QCOMPARE(window.document().cursor(), trace.end());
    }

    void draggingOnTheTimelineScrubs() {
        const Window window(loop);
        auto& timeline = window.part<TimelinePanel>();
        const auto at = [&](Moment moment) {
            return QPointF(timeline.positionOf(moment), timeline.chartArea().center().y())
                .toPoint();
        };
        QTest::mousePress(&timeline, Qt::LeftButton, {}, at(3));
        QCOMPARE(window.document().cursor(), 3U);
        QTest::mouseMove(&timeline, at(12));
        QTest::mouseRelease(&timeline, Qt::LeftButton, {}, at(12));
        QCOMPARE(window.label("Step").section(' ', 0, 1), "Step 12");
    }

    void theButtonsStepAndSpacePlays() {
        const Window window(loop);
        window.click(*window.find("Steps"));
        window.click(*window.find("Go to Start"));
        window.click(*window.find("Step Forward"));
        QCOMPARE(window.document().cursor(), 1U);
        window.press("Space");
        QTRY_VERIFY_WITH_TIMEOUT(window.document().cursor() > 1, 60'000);
    }

    void steppingMovesNoNode() {
        const Window window(loop);
        window.press("Home");
        const QPoint before = window.graphPosition("%next");
        const auto scene = window.graph().model().scene();
        while (window.document().cursor() < window.document().trace().end()) {
            window.press("F10");
            QCOMPARE(window.graphPosition("%next"), before);
        }
        QCOMPARE(window.graph().model().scene(), scene);
    }

    void whyExplainsAFactThatNeverChanged() {
        const Window window(loop);
        window.press("Shift+F10");
        window.clickRow("Listing", "%reset:");
        const QStringList causes = window.rows("Causes");
        QVERIFY2(causes.value(1).contains("%body → %reset") && causes.value(2).contains("%same"),
                 qPrintable(causes.join('\n')));

        window.clickRow("Causes", "%same ");
        QCOMPARE(window.document().program().name(window.document().currentOperation()), "%same");
        QCOMPARE(window.rows("Causes"), causes);
        window.press("Alt+Left");
        QCOMPARE(window.document().cursor(), window.document().trace().end());
    }

    void changingTheAnalysisKeepsTheSelection() {
        const Window window("resources/examples/divergent-branch.spvasm");
        window.click(window.graph(), window.graphPosition("%level"));
        window.choose({"Run", "Analysis", "Divergence"});
        window.click(*window.find("Instructions or lines"));
        QVERIFY(window.rows("Causes").value(0).contains("divergent"));
        QVERIFY(window.rows("Causes").value(0).startsWith("%level"));
        window.choose({"Run", "Order", "Last in"});
        QCOMPARE(window.document().run()->options.order.text(), "lifo");
    }

private:
    const QString loop = "resources/examples/optimistic-loop.spvasm";
};

FIXSCOPE_TEST(SteppingTest)
#include "stepping_test.moc"
