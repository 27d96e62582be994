#include "core/ir/lookup.h"
#include "tests/support/hlo_dump.h"
#include "tests/support/pass_logs.h"
#include "tests/support/plugins.h"
#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/widgets/text.h"

#include <QMenu>
#include <QTemporaryFile>
#include <QToolButton>

using namespace fixscope;
using test::Window;

class PassesTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderOpensOnItsMainModule() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        QVERIFY(shownFile(window).endsWith("jit_f.1234.sm_8.0_gpu_after_optimizations.txt"));
        QCOMPARE(window.rows("Passes"),
                 QStringList({"before optimizations", "clean", "pipeline-start", "dce  −1",
                              "algsimp  +1  ~1  −1", "after optimizations  +1  ~1"}));
        QVERIFY(window.find("Hint on passes") == nullptr);
    }

    void aLogOfLlvmHasTheSameTimeline() {
        SKIP_WITHOUT_PLUGIN("llvm")
        QTemporaryFile log;
        QVERIFY(log.open() && log.write(test::llvmPassLog.data()) > 0 && log.flush());
        const Window window(log.fileName());
        QCOMPARE(window.rows("Passes"),
                 QStringList({"start", "SROAPass  ~1  −3", "SCCPPass  +1  ~1  −1"}));
        window.clickRow("Details of the pass", "%n = add");
        window.choose({"Run", "Which Pass Changed This Fact?"});
        COMPARE_TEXT(window.document().run()->input->options.prepare, "main:2");
        QCOMPARE(selected(window), "%n");
        QVERIFY(window.rows("Details of the pass").contains("→ SROAPass  constant 5"));
    }

    void passesMarkWhatTheyChange() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        window.clickRow("Passes", "before optimizations");
        window.choose({"Run", "Analysis", "Dataflow"});
        window.press("Alt+Down");
        QCOMPARE(noteOn(window, "waste"), "goes next");
        window.clickRow("Passes", "algsimp");
        QCOMPARE(noteOn(window, "twice.1"), "added");
        QCOMPARE(noteOn(window, "out"), "changed");
        QCOMPARE(noteOn(window, "x"), "");
        QCOMPARE(window.rows("Details of the pass"),
                 QStringList({"+ %twice.1 = multiply(%x, %x)",
                              "~ ROOT %out = exponential(%twice.1)  operands",
                              "− %twice = add(%x, %x)"}));
        COMPARE_TEXT(window.document().run()->options.analysis, "dataflow");

        window.list("Passes").setFocus();
        window.press("Up");
        window.press("Up");
        window.press("Up");
        QVERIFY(shownFile(window).endsWith("before_optimizations.txt"));
    }

    void theSelectionSurvivesThePassThatRemovesIt() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        window.clickRow("Passes", "algsimp");
        window.clickRow("Details of the pass", "%twice = add");
        QCOMPARE(selected(window), "twice.1");
        window.press("Alt+Up");
        QCOMPARE(selected(window), "twice");
        window.clickRow("Passes", "after optimizations");
        QCOMPARE(selected(window), "twice.1");
        window.clickRow("Passes", "before optimizations");
        QCOMPARE(selected(window), "twice");
    }

    void answersWhichPassAddedAndRemoved() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        window.clickRow("Passes", "before optimizations");
        window.press("Ctrl+K");
        window.type("waste\r");
        window.choose({"Run", "Which Pass Removed"});
        QVERIFY(shownFile(window).contains("after_dce"));
        QCOMPARE(window.label("Summary of the pass"),
                 "%waste is there from the start, and removed by dce in clean.");

        window.clickRow("Passes", "after optimizations");
        window.press("Ctrl+K");
        window.type("twice.1\r");
        window.choose({"Run", "Which Pass Added"});
        QVERIFY(shownFile(window).contains("after_algsimp"));
        QCOMPARE(selected(window), "twice.1");
    }

    void aBufferLeadsToItsInstruction() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        window.clickRow("Passes", "dce");
        window.click(*window.find("Buffers"));
        QCOMPARE(window.rows("Details of the pass").value(0), "%copy temporary  1 KiB");
        window.clickRow("Details of the pass", "%copy");
        QVERIFY(shownFile(window).endsWith("after_optimizations.txt"));
        QCOMPARE(selected(window), "copy");
    }

    void anotherModuleCanBeChosen() {
        const test::HloDump dump(false);
        const Window window(toQt(dump.path()));
        QVERIFY(window.label("Hint on passes").contains("--xla_dump_hlo_pass_re"));
        QMenu& menu = *qobject_cast<QToolButton*>(window.find("Module"))->menu();
        menu.popup({});
        menu.setActiveAction(menu.actions().front());
        QTest::keyClick(&menu, Qt::Key_Return);
        window.settle();
        QVERIFY(shownFile(window).contains("jit_tiny"));
        QCOMPARE(window.rows("Passes"), QStringList{"before optimizations"});
    }

    void thePanelGoesWithTheDump() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()));
        window.choose({"File", "Open Example", "Live variables"});
        QVERIFY(window.find("Hint on passes") == nullptr && window.find("Buffers") == nullptr);
        window.press("Alt+Down");
        QVERIFY(shownFile(window).endsWith(".bril"));
    }

private:
    static QString shownFile(const Window& window) {
        return toQt(window.document().run()->input->path);
    }
    static QString selected(const Window& window) {
        const OperationId selection = window.document().selection();
        return selection ? toQt(window.document().program().id(selection)) : QString();
    }
    static QString noteOn(const Window& window, const char* name) {
        return window.document().row(findOperation(window.document().program(), name)).note;
    }
};

FIXSCOPE_TEST(PassesTest)
#include "passes_test.moc"
