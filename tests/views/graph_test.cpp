#include "core/ir/lookup.h"
#include "tests/support/control_flow_text.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/graph/graph_view.h"
#include "views/graph/pointing.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/text.h"

#include <QAccessible>
#include <QMenu>
#include <QToolButton>

using namespace fixscope;

class GraphTest : public QObject {
    Q_OBJECT

private slots:
    void aShaderIsShownAsItsLines() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const test::Window window;
        window.open(window.write("sum.frag", shader));
        QCOMPARE(linesOf(window).join('|'),
                 "line 4|float sum = 0;|for, line 5|line 5|for (int i = 0; i < 9; ++i)|line 6|"
                 "if (gl_FragCoord.x > i)|line 8 · calls twice|sum += twice(i);|line "
                 "10|gl_FragDepth = sum;");
        QCOMPARE(window.graph().camera().zoom, 1);

        pick(window, "Show", "Instructions");
        QVERIFY(!linesOf(window).filter("FunctionCall").isEmpty());
        QVERIFY(linesOf(window).filter("Line").isEmpty());
    }

    /// glslang gives neither the switch nor the final return a line of its own.
    void aSwitchIsOnItsOwnLine() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const test::Window window;
        window.open(window.write("switch.frag",
                                 "#version 450\nvoid main() {\nint i = int(gl_FragCoord.x);\n"
                                 "switch (i) {\ncase 0:\ngl_FragDepth = 1;\n}\n}\n"));
        QCOMPARE(linesOf(window).join('|'),
                 "lines 3–4|int i = int(gl_FragCoord.x);|switch (i)|line 6|gl_FragDepth = 1;|end");
    }

    void steppingGoesIntoACalleeAndSaysFromWhere() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const test::Window window;
        window.open(
            window.write("sum.frag", QByteArray(shader).replace("= sum;", "= twice(sum);")));
        const Trace& trace = window.document().trace();
        const Program& program = window.document().program();
        Moment step = 1;
        while (trace.anchorOf(step).context == 0 ||
               program.functionOf(trace.anchorOf(step).operation) == program.entryFunction()) {
            QVERIFY(++step <= trace.end());
        }
        window.document().seek(step);
        window.settle();
        QVERIFY(isStepInSight(window));
        const auto crumbs = window.find("Breadcrumbs")->findChildren<QToolButton*>();
        QVERIFY(crumbs.back()->toolTip().contains(
            toQt(trace.contexts[trace.anchorOf(step).context]).toHtmlEscaped()));
    }

    void steppingOpensFoldsUnlessItIsToStayPut() {
        const test::Window window;
        window.open(window.write("long.spvasm", test::loopsText(200).c_str()));
        const Moment end = window.document().trace().end();
        for (const Moment step : {end / 2, end / 3, end - 1}) {
            window.document().seek(step);
            window.settle();
            QVERIFY(isStepInSight(window));
        }
        window.click(*window.find("Follow"));
        const auto scene = window.graph().model().scene();
        const QPointF origin = window.graph().camera().origin;
        window.document().seek(end / 5);
        window.settle();
        QCOMPARE(window.graph().model().scene(), scene);
        QCOMPARE(window.graph().camera().origin, origin);
        window.click(*window.find("Follow"));
        QVERIFY(isStepInSight(window));
    }

    void aLargeGraphOpensOnBoxesAtTheSizeOfTheListing() {
        const test::Window window;
        window.open(window.write("long.spvasm", test::loopsText(200).c_str()));
        QVERIFY(window.graph().camera().zoom >= 0.85);
        const Scene& scene = *window.graph().model().scene();
        const QRectF sight = window.graph().camera().visible(window.graph().size());
        QVERIFY(std::ranges::count_if(scene.drawing.boxes.ids(), [&](BoxId box) {
                    return sight.contains(scene.bounds(box));
                }) >= 3);
    }

    void aMeasureColoursTheGraphUntilAnotherIsChosen() {
        const test::Window window;
        window.open(window.write("peak.hlo",
                                 "HloModule m, is_scheduled=true\n"
                                 "ENTRY e { x = f32[] parameter(0)\n"
                                 "big = f32[1024,1024] broadcast(x), dimensions={}\n"
                                 "ROOT small = f32[1,1] slice(big), slice={[0:1], [0:1]} }"));
        const auto warmth = [&](const char* name) {
            const QColor colour = window.graph().grab().toImage().pixelColor(
                (window.graphPosition(name) - QPoint(24, 0)) * window.graph().devicePixelRatio());
            return colour.red() - colour.blue();
        };
        QCOMPARE(window.find("Colour")->accessibleDescription(), "Bytes at the peak");
        QVERIFY(warmth("big") > warmth("small") + 10);
        pick(window, "Colour", "Kind of operation");
        QCOMPARE(warmth("big"), warmth("small"));
    }

    void aScreenReaderCanWalkSelectAndFold() {
        const test::Window window("resources/examples/optimistic-loop.spvasm");
        const auto item = [&](const QString& start) -> QAccessibleInterface* {
            QAccessibleInterface* graph = QAccessible::queryAccessibleInterface(&window.graph());
            for (int index = 0; index < graph->childCount(); ++index) {
                if (graph->child(index)->text(QAccessible::Name).startsWith(start)) {
                    return graph->child(index);
                }
            }
            return nullptr;
        };
        QCOMPARE(item("%same =")->text(QAccessible::Value), "true");
        QCOMPARE(item("%header")->text(QAccessible::Description),
                 "true to %body:, false to %exit:");
        QVERIFY(item("%same =")->rect().contains(
            window.graph().mapToGlobal(window.graphPosition("%same"))));

        item("%same =")->actionInterface()->doAction(QAccessibleActionInterface::pressAction());
        QCOMPARE(window.document().selection(),
                 findOperation(window.document().program(), "%same"));
        QVERIFY(item("%same =")->state().selected && !item("%next =")->state().selected);

        QVERIFY(item("loop %header")->state().expanded);
        item("loop %header")
            ->actionInterface()
            ->doAction(QAccessibleActionInterface::toggleAction());
        window.settle();
        QVERIFY(item("loop %header")->state().collapsed && item("%same =") == nullptr);
        QVERIFY(item("loop %header")->text(QAccessible::Value).contains("varying"));
    }

private:
    static constexpr const char* shader = R"(#version 450
float twice(float x) { return 2 * x; }
void main() {
    float sum = 0;
    for (int i = 0; i < 9; ++i) {
        if (gl_FragCoord.x > i)  // near the edge
            continue;
        sum += twice(i);
    }
    gl_FragDepth = sum;
}
)";

    /// The text of the boxes of the function that is shown, without those of its callees.
    static QStringList linesOf(const test::Window& window) {
        const Scene& scene = *window.graph().model().scene();
        QStringList texts;
        for (const BoxId box : IndexRange<BoxId>{1, scene.drawing.boxes.size()}) {
            if (scene.run->program->functionOf(scene.node(box).operation) ==
                scene.options.function) {
                for (const Line& line : scene.contents[box].lines) {
                    texts
                        << Row{rowForLine(scene, line, readingOf(window.document())).tokens}.text();
                }
            }
        }
        return texts;
    }

    static void pick(const test::Window& window, const QString& dropDown, const QString& choice) {
        for (QAction* action :
             static_cast<QToolButton*>(window.find(dropDown))->menu()->actions()) {
            if (action->text() == choice) {
                action->trigger();
            }
        }
        window.settle();
    }

    static bool isStepInSight(const test::Window& window) {
        const Scene& scene = *window.graph().model().scene();
        const OperationId operation = operationOfStep(*scene.run, window.document().step());
        return scene.shows(operation) && window.graph()
                                             .camera()
                                             .visible(window.graph().size())
                                             .contains(scene.areaOf(operation));
    }
};

FIXSCOPE_TEST(GraphTest)
#include "graph_test.moc"
