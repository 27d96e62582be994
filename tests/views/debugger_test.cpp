#include "core/analyses/registry.h"
#include "core/open/open.h"
#include "core/storage/sqlite/session_file.h"
#include "core/support/system/file.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "tests/views/window.h"
#include "views/debugger/second_pane.h"
#include "views/widgets/text.h"

#include <QStatusBar>

using namespace fixscope;
using test::Window;

namespace {

QString openLoop(const Window& window) {
    const QString path = window.write("loop.spvasm", test::optimisticLoop);
    window.open(path, {"ccp"});
    return path;
}

void noteOnK(const Window& window, const QString& words) {
    window.clickRow("Listing", "%k = Phi");
    window.press("Ctrl+N");
    answerPrompt(window, "Note", words);
}

QString autosaveFolder(const Window& window) {
    return QFileInfo(window.bench().settings().fileName()).dir().filePath("autosave");
}

} // namespace

class DebuggerTest : public QObject {
    Q_OBJECT

private slots:
    void noTwoCommandsShareAKey() {
        const Window window;
        QStringList taken;
        for (const QAction* action : window.bench().findChildren<QAction*>()) {
            for (const QKeySequence& keys : action->shortcuts()) {
                QVERIFY2(!taken.contains(keys.toString()), qPrintable(keys.toString()));
                taken << keys.toString();
            }
        }
        QVERIFY(taken.contains("F9"));
    }

    void breakpointsStopContinueAndReverse() {
        const Window window;
        openLoop(window);
        const History& history = window.document().history();
        std::vector<Moment> changes;
        for (const UpdateId id : history.updatesOf(test::cellNamed(history, "i"))) {
            if (history.trace().updates[id].changed()) {
                changes.push_back(history.trace().updates[id].step);
            }
        }
        QCOMPARE(changes.size(), 2U);
        window.clickRow("Listing", "%i = Phi", true);
        window.press("Home");
        for (const Moment step : {changes[0], changes[1]}) {
            window.press("F5");
            QCOMPARE(window.document().cursor(), step);
        }
        QVERIFY(window.bench().statusBar()->currentMessage().startsWith(
            "Breakpoint: %i changes (hit 2)"));
        QCOMPARE(window.rows("Marks").last(), "%i changes  2 of 2 hits");
        window.press("Shift+F5");
        QCOMPARE(window.document().cursor(), changes[0]);
        window.clickRow("Marks", "%i changes", true);
        window.press("F5");
        QCOMPARE(window.document().cursor(), history.trace().end());
        window.press("Delete");
        QVERIFY(window.rows("Marks").isEmpty());

        window.clickRow("Listing", "%next = IAdd");
        window.press("Shift+F9");
        answerPrompt(window, "Value or rule", "1");
        window.press("Shift+F5");
        QCOMPARE(window.rows("Listing").filter("%next = IAdd"),
                 QStringList{"%next = IAdd %i 1  1"});
        const Moment hit = window.document().cursor();
        window.press("Home");
        window.press("Ctrl+F10");
        QCOMPARE(window.document().cursor(), hit);
    }

    void watchesBookmarksAndNotesLeadToTheirSteps() {
        const Window window;
        openLoop(window);
        window.clickRow("Listing", "%i = Phi");
        window.press("Ctrl+Shift+W");
        QCOMPARE(window.rows("Marks").size(), 5);
        QCOMPARE(window.rows("Marks")[1], "%i  varying");
        window.clickRow("Marks", "  0  step");
        QCOMPARE(window.rows("Marks")[1], "%i  0");
        const Moment marked = window.document().cursor();
        window.press("Ctrl+F2");
        window.press("End");
        window.press("Ctrl+Shift+N");
        answerPrompt(window, "Note", "<b>done</b>");
        window.press("F2");
        QCOMPARE(window.document().cursor(), marked);
        window.press("F2");
        QVERIFY(window.bench().statusBar()->currentMessage().startsWith("Note: <b>done</b>"));
    }

    void aPinShowsWhatItChangesAndIsUndone() {
        const Window window;
        openLoop(window);
        const QStringList before = window.rows("Listing");
        window.clickRow("Listing", "%k = Phi");
        window.press("Ctrl+Shift+P");
        answerPrompt(window, "Pin", "varying");
        QVERIFY2(bannersOf(window).contains("main/k=varying. That changes 4 other facts"),
                 qPrintable(bannersOf(window)));
        QCOMPARE(window.rows("Listing").filter("pinned").size(), 1);
        QCOMPARE(window.rows("Listing").filter("not reached").size(), 0);
        clickButton(window, "Compare");
        QCOMPARE(window.rows("Differences").first(), "%k  varying  1");
        window.choose({"Compare", "Stop"});
        clickButton(window, "Unpin");
        QCOMPARE(window.rows("Listing"), before);
    }

    void marksFollowAnEditOrAreDetached() {
        const Window window;
        openLoop(window);
        noteOnK(window, "stays 1");
        window.clickRow("Listing", "%twice = IAdd");
        window.press("F9");
        window.press("Ctrl+Shift+P");
        answerPrompt(window, "Pin", "varying");
        window.write("loop.spvasm", QByteArray(test::optimisticLoop)
                                        .replace("%twice", "%other")
                                        .replace("%n = ", "%m = OpLoad %int %count\n%n = "));
        window.press("Ctrl+R");
        QCOMPARE(window.rows("Marks"), (QStringList{"Pins", "main/twice=varying  not in force",
                                                    "Breakpoints", "main/twice changes  detached",
                                                    "Notes and bookmarks", "%k stays 1"}));
        QVERIFY(window.rows("Listing").filter("%k = Phi").first().contains("stays 1"));
        window.choose({"Compare", "With the Version before"});
        QVERIFY(window.rows("Differences").contains("%m  varying  absent"));
    }

    void aCycleIsExplainedAndPlaysAsALoop() {
        const Window window(endlessPhi, {"dataflow", "phi-2018"});
        QVERIFY2(bannersOf(window).contains("a cycle of 14 steps"), qPrintable(bannersOf(window)));
        QVERIFY(window.find("Diagnosis") != nullptr);
        clickButton(window, "Go to the fault");
        COMPARE_TEXT(window.document().program().name(window.document().selection()), "%held");
        clickButton(window, "Go to step 41");
        for (int step = 0; step < 13; ++step) {
            window.press("F10");
        }
        std::vector<Moment> played;
        connect(&window.document(), &Document::cursorChanged, this,
                [&] { played.push_back(window.document().cursor()); });
        clickButton(window, "Play the cycle");
        QTRY_VERIFY_WITH_TIMEOUT(played.size() >= 2, 60'000);
        QCOMPARE(played[0], 55U);
        QCOMPARE(played[1], 42U);
        clickButton(window, "Stop");
        window.choose({"Run", "Rules", "Default"});
        QCOMPARE(bannersOf(window), "");
    }

    void comparingLandsWhereTheRunsPartAndLinksThem() {
        const Window window(endlessPhi, {"dataflow", "phi-2018"});
        const auto rules = findAnalysis(window.document().program(), "dataflow").ruleSets;
        window.choose({"Compare", "With Other Rules",
                       toQt(std::ranges::find(rules, "phi-2018-fixed", &RuleSet::name)->title)});
        auto& pane = window.part<SecondPane>();
        QCOMPARE(window.document().cursor(), 49U);
        QCOMPARE(pane.document().cursor(), 49U);
        QVERIFY(window.label("Comparison").startsWith("The runs part at step 49: %held{}"));
        QVERIFY(window.document().selection());
        QCOMPARE(pane.document().selection(), window.document().selection());
        window.press("Shift+F10");
        QCOMPARE(pane.document().cursor(), 48U);
        window.clickRow("Differences", "%wait{}");
        COMPARE_TEXT(pane.document().program().name(pane.document().selection()), "%wait");

        GraphView& second = pane.graph().view();
        QVERIFY(second.model().scene()->openPaths() == window.graph().model().scene()->openPaths());
        QTest::keyClick(&window.graph(), Qt::Key_Plus);
        QCOMPARE(second.camera().zoom, window.graph().camera().zoom);
        window.click(second, {3, 3});
        QVERIFY(!window.document().selection());
        const Camera before = window.graph().camera();
        window.press("Right");
        QVERIFY(window.graph().camera().origin.x() > before.origin.x());

        window.choose({"Compare", "Swap"});
        QCOMPARE(window.label("First run"), "phi-2018-fixed");
        QCOMPARE(window.label("Second run"), "phi-2018");
    }

    void thePanelsExplainEitherRun() {
        const Window window;
        openLoop(window);
        window.clickRow("Listing", "%k = Phi");
        window.press("Ctrl+Shift+P");
        answerPrompt(window, "Pin", "varying");
        clickButton(window, "Compare");
        const auto root = [&] {
            return window.label("Why heading").section(' ', -1).chopped(1).toLower();
        };
        QCOMPARE(root(), "varying");
        window.click(*window.find("Second run"));
        QCOMPARE(root(), "1");
        window.press("Ctrl+Shift+D");
        QCOMPARE(root(), "varying");
        window.press("Ctrl+Shift+D");
        window.press("Home");
        QVERIFY(window.label("Explanation").startsWith("Nothing has run"));
        window.choose({"Compare", "Stop"});
        QCOMPARE(&static_cast<Panel*>(window.find("Why panel"))->document(), &window.document());
    }

    void anImportedTraceGetsThePanelsAndTheChecks() {
        const Window window;
        const QString module =
            window.write("p.bril", "@main {\n.a:\n x: int = const 1;\n.b:\n print x;\n}");
        const QByteArray trace =
            QByteArray("{'fixscope-trace': 1}\n"
                       "{'block': 'a', 'next': ['b'], 'lines': ['x = 1']}\n"
                       "{'block': 'b', 'lines': ['print x']}\n"
                       "{'lattice': 'sets', 'order': 'subset'}\n"
                       "{'step': 'a', 'read': ['b in'], 'set': {'a out': []}}\n"
                       "{'step': 'b', 'set': {'b in': ['x']}}\n"
                       "{'end': 'fixpoint'}\n");
        window.open(window.write("t.jsonl", QByteArray(trace).replace('\'', '"')));
        QVERIFY2(bannersOf(window).contains("failed to wake 1 task"),
                 qPrintable(bannersOf(window)));
        window.press("F10");
        QVERIFY(window.label("Explanation").contains("b in goes from empty to x"));
        QVERIFY(window.graph().model().isCurrent());
        const QString ours = QFileInfo(module).dir().filePath("ours.fixscope");
        saveSession(openFile(module.toStdString(), {}, {"live-variables"}), ours.toStdString());
        whenAskedForFile(window, ours);
        window.choose({"Compare", "With a File"});
        QTRY_VERIFY_WITH_TIMEOUT(QApplication::activeModalWidget() == nullptr, 60'000);
        window.settle();
        QCOMPARE(window.rows("Differences"), QStringList{"a out  empty  {x}"});
    }

    void aSessionOpensAsItWasLeft() {
        const Window window;
        const QString module = openLoop(window);
        const QString session = module + ".fixscope";
        window.choose({"Compare", "With Another Order", "Last"});
        Docks::raise(*qobject_cast<Panel*>(window.list("Listing").parentWidget()));
        noteOnK(window, "look");
        window.press("F9");
        QTest::keyClick(&window.graph(), Qt::Key_Backspace);
        window.settle();
        QTest::keyClick(&window.graph(), Qt::Key_Minus);
        QCOMPARE(window.label("Session"), "Session not saved");
        whenAskedForFile(window, session);
        window.press("Ctrl+Shift+S");
        QCOMPARE(window.label("Session"), "Session saved");
        QVERIFY(QFile::remove(module));

        const Window other(session);
        for (const char* list : {"Marks", "Listing", "Differences", "Waiting tasks"}) {
            QCOMPARE(other.rows(list), window.rows(list));
        }
        QCOMPARE(other.label("Second run"), "lifo");
        QCOMPARE(other.document().cursor(), window.document().cursor());
        QCOMPARE(other.document().selection(), window.document().selection());
        QVERIFY(other.graph().model().scene()->openPaths() ==
                window.graph().model().scene()->openPaths());
        QCOMPARE(qRound(1000 * other.graph().camera().zoom),
                 qRound(1000 * window.graph().camera().zoom));

        other.press("Ctrl+F2");
        other.press("Ctrl+Shift+S");
        regainFocus(window);
        window.press("Ctrl+Shift+S");
        QVERIFY2(bannersOf(window).contains("another window"), qPrintable(bannersOf(window)));
        QCOMPARE(readSession(readFile(session.toStdString())).marks.notes.size(), 2U);
        clickButton(window, "Overwrite");
        QCOMPARE(readSession(readFile(session.toStdString())).marks.notes.size(), 1U);
    }

    void closingAsksBeforeItDropsNotes() {
        const Window window;
        const QString module = openLoop(window);
        noteOnK(window, "precious");
        whenAskedToSave(window, QMessageBox::Cancel);
        QVERIFY(!window.bench().close());

        // A save that fails must keep the window open too.
        const QString session = QFileInfo(module).dir().filePath("s.fixscope");
        whenAskedForFile(window, session);
        regainFocus(window);
        window.press("Ctrl+Shift+S");
        regainFocus(window);
        noteOnK(window, "more precious");
        window.write("s.fixscope", "something else");
        whenAskedToSave(window, QMessageBox::Save);
        QVERIFY(!window.bench().close());
        window.settle();
        QVERIFY2(bannersOf(window).contains("Your work is still here"),
                 qPrintable(bannersOf(window)));

        QVERIFY(QFile::remove(session));
        whenAskedToSave(window, QMessageBox::Save);
        QVERIFY(window.bench().close());
        COMPARE_TEXT(readSession(readFile(session.toStdString())).marks.notes.at(0).text,
                     "more precious");
    }

    void workIsOfferedBackAfterACrash() {
        const Window crashed;
        openLoop(crashed);
        noteOnK(crashed, "nearly lost");
        const QDir copies(autosaveFolder(crashed));
        QTRY_COMPARE_WITH_TIMEOUT(copies.entryList({"*.fixscope"}).size(), 1, 60'000);

        // The copy without its lock is what a window that was killed leaves.
        const Window window;
        const QString name = copies.entryList({"*.fixscope"}).first();
        QVERIFY(QDir().mkpath(autosaveFolder(window)));
        QVERIFY(QFile::copy(copies.filePath(name), autosaveFolder(window) + '/' + name));
        window.open(toQt(test::projectFile(endlessPhi)));
        QVERIFY2(bannersOf(window).contains("unsaved work on loop.spvasm"),
                 qPrintable(bannersOf(window)));
        clickButton(window, "Restore");
        QCOMPARE(window.rows("Marks").last(), "%k nearly lost");
        QCOMPARE(window.label("Session"), "Session not saved");
        QCOMPARE(bannersOf(window), "");
        whenAskedToSave(window, QMessageBox::Discard);
        openLoop(window);
        QVERIFY(QDir(autosaveFolder(window)).entryList({"*.fixscope"}).isEmpty());
    }

private:
    static constexpr const char* endlessPhi = "resources/examples/endless-phi.hlo";
};

FIXSCOPE_TEST(DebuggerTest)
#include "debugger_test.moc"
