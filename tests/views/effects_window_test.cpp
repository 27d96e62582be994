#include "core/debug/breakpoints.h"
#include "core/ir/lookup.h"
#include "core/open/open.h"
#include "core/storage/sqlite/session_file.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"
#include "tests/views/window.h"
#include "views/graph/graph_panel.h"

using namespace fixscope;
using test::Window;

class EffectsWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void chipsShowEffectsAndPredecessors() {
        const Window window(transfer);
        QCOMPARE(
            window.rows("Listing").filter("#9 %left"),
            QStringList{"#9 %left = ReadVariableOp %checking  tensor<f32>  read \"checking\"  #6"});
        QCOMPARE(window.rows("Listing").filter("#12 "),
                 QStringList{"#12 %total = AddV2 %left, %grown  tensor<f32>"});
    }

    void theStripFollowsTheSweep() {
        const Window window(transfer);
        window.press("Home");
        QVERIFY(window.rows("Last accesses").isEmpty());
        window.click(*window.find("Go to the sweep"));
        for (int step = 0; step < 4; ++step) {
            window.press("F10");
        }
        QCOMPARE(window.rows("Last accesses"),
                 (QStringList{"\"checking\"  last writer AssignSubVariableOp#4",
                              "\"savings\"   no writer, read by %saved"}));
        window.press("F10");
        QCOMPARE(window.rows("Last accesses"),
                 (QStringList{"\"checking\"  last writer AssignSubVariableOp#4, until PrintV2#6",
                              "\"savings\"   no writer, read by %saved, until PrintV2#6",
                              "unknown     last writer PrintV2#6"}));

        window.clickRow("Last accesses", "\"savings\"");
        window.press("Return");
        QCOMPARE(window.part<GraphPanel>().model().options().group, "\"savings\"");

        window.choose({"Run", "Analysis", "Resource aliases"});
        QVERIFY(window.find("Last accesses") == nullptr);
    }

    void twoSelectionsMakeAQuestion() {
        const Window window(transfer);
        window.clickRow("Listing", "#3 %saved");
        window.clickRow("Listing", "#9 %left");
        window.press("Ctrl+B");
        QCOMPARE(window.label("Answer"), "%saved must run before %left, because of their effects.");
        QCOMPARE(window.rows("Path"),
                 (QStringList{"#3 %saved = ReadVariableOp %savings",
                              "  ↓ write after read of \"savings\"", "#6 PrintV2 %note",
                              "  ↓ read after write of \"checking\"",
                              "#9 %left = ReadVariableOp %checking"}));
        const OperationId print = findOperation(window.document().program(), "#6");
        QVERIFY(window.document().row(print).stripe.isValid());
        window.clickRow("Path", "PrintV2");
        QCOMPARE(window.document().selection(), print);

        window.click(*window.find("Show only these paths"));
        const Graph& graph = *window.part<GraphPanel>().model().scene()->graph;
        QCOMPARE(graph.nodes[Graph::root].weight, 3U);
    }

    void typedNamesAreAnsweredOrRefused() {
        const Window window(transfer);
        window.press("Ctrl+B");
        window.press("Shift+Tab");
        window.type("%left");
        window.press("Tab");
        window.type("%grown");
        window.press("Return");
        QVERIFY2(window.label("Answer").startsWith("Nothing orders %left and %grown"),
                 qPrintable(window.label("Answer")));
        QVERIFY(window.rows("Path").isEmpty());
        window.type("<b>");
        window.press("Return");
        QVERIFY(window.label("Answer").contains("named `%grown<b>`"));
    }

    void aSessionKeepsTheSweep() {
        const Window window;
        const QString session = window.write("place", {}) + ".fixscope";
        Session saved = openFile(test::projectFile(transfer), {}, {});
        saved.cursor = 18;
        saveSession(saved, session.toStdString());
        window.open(session);
        QVERIFY(window.document().run()->isRecorded);
        QCOMPARE(window.rows("Last accesses").value(0),
                 "\"checking\"  last writer AssignSubVariableOp#4");
        QVERIFY(window.rows("Listing").filter("#6 PrintV2").value(0).endsWith("anything"));

        Locator locator(window.document().history());
        const Breakpoint barrier{.kind = Breakpoint::Kind::Rule, .text = "barrier"};
        QCOMPARE(findHits(locator, barrier).steps, std::vector<Moment>{19});
    }

    void aLargeGraphIsGroupedByResource() {
        QStringList arguments;
        QString islands;
        for (int number = 0; number < 300; ++number) {
            arguments << QString("%a%1: !r").arg(number);
            islands += QString("%v%1:2 = tf_executor.island wraps READ %a%1\n"
                               "%n%1:2 = tf_executor.island wraps \"tf.Neg\"(%v%1#0) : (!t) -> !t\n"
                               "%w%1 = tf_executor.island wraps WRITE %a%1\n")
                           .arg(number);
        }
        const QString text = "func.func @f(" + arguments.join(',') + ") { tf_executor.graph {\n" +
                             islands + "} return }";
        const Window window;
        window.open(window.write("large.mlir",
                                 QByteArray::fromStdString(test::tensorflow(text.toStdString()))));
        const Program& program = window.document().program();
        const Scene& scene = *window.part<GraphPanel>().model().scene();
        const Graph& graph = *scene.graph;
        // A read and a write for each resource, and the fetch.
        QCOMPARE(graph.nodes[Graph::root].weight, 601U);
        const NodeId write = graph.nodeOf[findOperation(program, "%w2")];
        COMPARE_TEXT(graph.title(program, graph.nodes[write].parent), "%a2");
        QCOMPARE(graph.nodeOf[findOperation(program, "#24")], write);
        QCOMPARE(scene.drawing.boxes[scene.boxOf(findOperation(program, "%w2"))].node, write);
    }

private:
    static constexpr const char* transfer = "resources/examples/side-effect-order.mlir";
};

FIXSCOPE_TEST(EffectsWindowTest)
#include "effects_window_test.moc"
