#include "core/debug/narrator.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "tests/views/window.h"
#include "views/panels/lattice_panel.h"
#include "views/widgets/text.h"

#include <QCoreApplication>
#include <QFile>
#include <QStatusBar>

using namespace fixscope;
using test::Window;

class TeachingTest : public QObject {
    Q_OBJECT

private slots:
    void aStepShowsItsEquationsAndWhatItAdded() {
        const Window window(squares, {.analysis = "liveness"});
        window.press("Home");
        QCOMPARE(window.label("Block"), ".done has not been visited yet.");
        for (int step = 0; step < 3; ++step) {
            window.press("F10");
        }
        QCOMPARE(window.label("Added and removed"), "out + i, one, sum\nin  + i, n, one, sum");
        QCOMPARE(window.label("Join equation"),
                 "= .body in ∪ .done in\n= {i, one, sum} ∪ {sum}\n= {i, one, sum}");
        QCOMPARE(window.label("Transfer equation"),
                 "= use ∪ (out − def)\n= {i, n} ∪ ({i, one, sum} − {more})\n= {i, n, one, sum}");
        QCOMPARE(window.label("Block"), ".loop, as visited at step 3. Register pressure 4.");
        QCOMPARE(window.rows("Facts at each instruction"),
                 QStringList({"  {i, n, one, sum}  4 live", "more = lt i n  + n  − more",
                              "  {i, more, one, sum}  4 live", "br more .body .done  + more",
                              "  {i, one, sum}  3 live"}));
    }

    void aForwardBlockReadsFromTheTop() {
        const Window window(squares, {.analysis = "available-expressions"});
        window.document().goTo(window.document().program().label(BlockId(2)));
        QCOMPARE(
            window.rows("Facts at each instruction").mid(0, 3),
            QStringList({"  {lt(i,n)}", "square = mul i i  + mul(i,i)", "  {lt(i,n), mul(i,i)}"}));
        window.choose({"Run", "Analysis", "Constant"});
        QVERIFY(window.find("Block panel") == nullptr);
    }

    void wideningShowsInTheEquation() {
        const Window window(squares,
                            {.analysis = "intervals", .order = {Order::Kind::ReversePostorder}});
        window.press("Home");
        for (int step = 0; step < 4; ++step) {
            window.press("F10");
        }
        QVERIFY(window.label("Added and removed").startsWith("in  i=0 → [0,+inf]"));
        const QStringList lines = window.label("Join equation").split('\n');
        QVERIFY(lines.value(2).startsWith("= {i=[0,1],"));
        QVERIFY(lines.value(3).startsWith("= {i=[0,+inf],") &&
                lines.value(3).endsWith("(widened)"));
    }

    void theHighestPressureCanBeFound() {
        const Window window(squares, {.analysis = "liveness"});
        window.choose({"Run", "Go to Highest"});
        QVERIFY(window.bench().statusBar()->currentMessage().startsWith("At most 5 variables"));
        COMPARE_TEXT(window.document().program().mnemonic(window.document().selection()), "br");
    }

    void roundsAndBlocksAreStrides() {
        const Window window(squares, {.analysis = "liveness", .order = {Order::Kind::RoundRobin}});
        window.press("Home");
        window.press("F6");
        QCOMPARE(window.document().cursor(), 4U);
        QCOMPARE(window.bench().statusBar()->currentMessage(), "The end of round 1 of 2.");
        window.press("F6");
        QCOMPARE(window.document().cursor(), window.document().trace().end());
        window.press("Shift+F6");
        QCOMPARE(window.document().cursor(), 4U);

        window.choose({"Run", "Analysis", "Constant"});
        window.press("Home");
        window.press("F7");
        // Reaching the first block, its three constants, and its jump.
        QCOMPARE(window.document().cursor(), 5U);
        window.press("F10");
        window.press("Shift+F7");
        QCOMPARE(window.document().cursor(), 5U);
    }

    void theUserChoosesTheNextTask() {
        const Window window(squares, {.analysis = "liveness"});
        const auto ran = [&](Moment step) {
            return Narrator(window.document().history())
                .name(window.document().trace().anchorOf(step));
        };
        window.press("Home");
        for (const char* block : {"b1", ".loop"}) {
            window.clickRow("Waiting tasks", block);
            window.press("F8");
        }
        QCOMPARE(window.document().cursor(), 2U);
        COMPARE_TEXT(ran(1) + ' ' + ran(2), "b1 .loop");
        window.choose({"Debug", "Forget Chosen"});
        COMPARE_TEXT(ran(1), ".done");
    }

    void theLatticeTurnsOver() {
        const Window window(squares);
        const auto picture = [&] { return window.part<LatticePanel>().grab().toImage(); };
        const QImage upright = picture();
        window.choose({"View", "Start Lattices"});
        QVERIFY(picture() != upright);
        window.choose({"View", "Start Lattices"});
        QCOMPARE(picture(), upright);
    }

    void predictionsAreJudgedAndExplained() {
        const Window window(squares, {.analysis = "liveness"});
        window.choose({"Lessons", "Predict Each"});
        QCOMPARE(window.document().cursor(), 0U);
        QCOMPARE(window.label("Question"), "What is .done in after the next step?");
        window.type("sum");
        window.press("Return");
        QCOMPARE(window.label("Verdict"), "Right: .done in is {sum}.");
        QCOMPARE(window.document().cursor(), 1U);
        window.click(*window.find("Next question"));
        window.type("i, square");
        window.press("Return");
        QCOMPARE(window.label("Verdict"), "Not quite: .body in is {i, one, sum}. You left out one, "
                                          "sum. It does not have square.");
        QCOMPARE(window.label("Score"), "1 of 2 right.");
    }

    void eachLessonPlaysThrough() {
        const Window window;
        window.click(*window.find("Liveness, and why order matters"));
        QCOMPARE(window.label("Lesson page"), "The question");
        for (const QString title :
             {"Liveness", "May and must", "Optimistic", "Widening", "Divergence", "A fixpoint"}) {
            if (title == "A fixpoint" && !hasScripts()) {
                continue;
            }
            window.choose({"Lessons", title});
            QStringList seen;
            while (!seen.contains(window.label("Lesson page"))) {
                seen << window.label("Lesson page");
                QCOMPARE(window.label("Error"), "");
                if (window.find("Check") != nullptr) {
                    const Moment before = window.document().cursor();
                    QVERIFY(window.find("Lesson answer") == nullptr);
                    window.press("Ctrl+A");
                    window.type(rightAnswer(window));
                    window.press("Return");
                    QVERIFY2(window.label("Verdict").startsWith("Right"), qPrintable(seen.back()));
                    QCOMPARE(window.document().cursor(), before + 1);
                    QVERIFY(window.find("Lesson answer") != nullptr);
                }
                window.press("PgDown");
            }
            QVERIFY(seen.size() >= 6);
            QVERIFY(!window.find("Next")->isEnabled());
        }
    }

    void aLecturersLessonReloadsOnSave() {
        const Window window;
        const QByteArray start = "# Mine\n```program\n@f(a: int) { print a; }\n```\n## One\n";
        window.open(window.write("mine.md", start + "<b>Plain</b> text."));
        QVERIFY(window.label("Lesson text").contains("&lt;b&gt;Plain"));
        window.write("mine.md", start + "```fixscope\nat: step 99\n```\n");
        QTRY_VERIFY_WITH_TIMEOUT(window.label("Error").contains("mine.md:7:1: error"), patience);
        window.bench().openPath(window.write("other.bril", "@g { nop; }"));
        window.settle();
        QVERIFY(window.find("Lesson panel") == nullptr);
    }

    void aScriptRunsAgainOnEachSave() {
        if (!hasScripts()) {
            QSKIP("Qt Qml is not installed.");
        }
        const Window window(squares);
        const auto save = [&](const QByteArray& members) {
            return window.write("mine.js",
                                "analysis({ direction: 'forward', lattice: lattices.may,\n"
                                "boundary: new Set(['start']),\n" +
                                    members + " });");
        };
        window.open(save("transfer: (i, s) => s"));
        QVERIFY(window.label("Transfer equation").endsWith("= {start}"));
        save("transfer: (i, s) => s.nonesuch()");
        QTRY_VERIFY_WITH_TIMEOUT(window.label("Error").contains("mine.js:3:1: error"), patience);
        QVERIFY(window.label("Transfer equation").endsWith("= {start}"));
        save("transfer: (i, s) => s.add(i.op), join: (a, b) => a");
        QTRY_VERIFY_WITH_TIMEOUT(window.label("Notice").contains("not commutative"), patience);
        QCOMPARE(window.label("Error"), "");
        window.choose({"Run", "Script", "signs"});
        QVERIFY(window.label("Transfer equation").contains("one=+"));
    }

    void aScriptIsChosenInADialogThatStartsBesideTheModule() {
        if (!hasScripts()) {
            QSKIP("Qt Qml is not installed.");
        }
        const Window window;
        window.open(window.write("f.bril", "@f { nop; }"));
        window.write("mine.js", "analysis({ direction: 'forward', lattice: lattices.may,"
                                "boundary: new Set(['mine']), transfer: (i, s) => s });");
        whenAskedForFile(window, "mine.js");
        window.choose({"Run", "Script", "Open Script"});
        QVERIFY(window.label("Transfer equation").endsWith("= {mine}"));
    }

    void aFaultyScriptIsToldFromTheRealAnalysis() {
        if (!hasScripts()) {
            QSKIP("Qt Qml is not installed.");
        }
        const Window window(squares);
        window.open(window.write(
            "mine.js",
            "analysis({ direction: 'backward', lattice: lattices.may, boundary: new Set(),"
            "transfer: (i, live) => minus(union(live, i.args), [i.dest]) });"));
        window.choose({"Compare", "With Another Analysis", "Live variables"});
        QCOMPARE(window.list("Differences").rows().at(0).terse.value_or(Row()).text(),
                 ".body in  {…}  {sum, …}");
        QVERIFY(window.label("Transfer equation").endsWith("= {i, one}"));
        window.press("Ctrl+Shift+D");
        QVERIFY(window.label("Transfer equation").endsWith("= {i, one, sum}"));
    }

    void aVeryLongBlockIsToldToo() {
        const Window window;
        window.open(
            window.write("f.bril", "@f(a: int) {" + QByteArray("print a;").repeated(1500) + '}'));
        window.choose({"Run", "Analysis", "Live variables"});
        QCOMPARE(window.list("Facts at each instruction").rows().at(0).row.text(), "  {a}  1 live");
    }

private:
    static constexpr const char* squares = "resources/examples/live-variables.bril";
    static constexpr int patience = 60'000;

    static bool hasScripts() {
        return QFile::exists(QCoreApplication::applicationDirPath() + "/fixscope-script");
    }
    static QString rightAnswer(const Window& window) {
        const Document& document = window.document();
        const CellId cell = document.subject();
        const Value value = document.history().valueAt(cell, document.cursor() + 1);
        return toQt(Narrator(document.history()).value(cell, value, 500));
    }
};

FIXSCOPE_TEST(TeachingTest)
#include "teaching_test.moc"
