#include "core/results/summary.h"
#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/graph/graph_view.h"
#include "views/panels/lattice_panel.h"
#include "views/panels/outline_panel.h"
#include "views/panels/timeline_panel.h"
#include "views/result/chart_view.h"
#include "views/result/table_view.h"
#include "views/source/source_view.h"
#include "views/widgets/row_painter.h"

#include <QAccessible>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QTextBlock>

using namespace fixscope;
using test::Window;

class ResultTest : public QObject {
    Q_OBJECT

private slots:
    void aFileOpensOnTheAnswerAndAnExampleOnSteps() {
        const Window window;
        window.open(window.write("a.comp", shader));
        COMPARE_TEXT(window.document().run()->options.analysis, "divergence");
        QVERIFY(window.label("Headline").contains("barrier"));
        QCOMPARE(lineOfSelection(window), 12U);
        QVERIFY(window.label("Advice").contains("every invocation"));
        QVERIFY(window.find("Timeline panel") == nullptr);
        window.choose({"File", "Open Example", ""});
        QVERIFY(window.find("Timeline panel") != nullptr &&
                window.find("Summary panel") == nullptr);
    }

    void keysAndTheSwitchGoBetweenTheFaces() {
        const Window window;
        window.open(window.write("a.comp", shader));
        window.graph().setFocus();
        window.press("F10");
        QCOMPARE(window.document().step(), 1U);
        QVERIFY(!window.document().selection());
        window.press("F10");
        window.press("End");
        QVERIFY(window.find("Summary panel") != nullptr &&
                window.find("Worklist panel") == nullptr);
        window.click(*window.find("Steps"));
        QCOMPARE(window.document().step(), 2U);
        window.click(*window.find("Result"));
        window.press("Shift+F10");
        QCOMPARE(window.document().step(), window.document().trace().end());
    }

    void eachFaceKeepsItsOwnPanels() {
        const Window window("resources/examples/optimistic-loop.spvasm");
        window.press("Home");
        window.choose({"View", "Panels", "Worklist"});
        const int height = window.find("Timeline panel")->height();
        window.press("End");
        QVERIFY(window.find("Tables panel")->height() > height);
        window.press("Home");
        QVERIFY(window.find("Worklist panel") == nullptr &&
                window.find("Lattice panel") != nullptr);
        QCOMPARE(window.find("Timeline panel")->height(), height);
    }

    void whyIsInLinesAndLeadsToItsSteps() {
        const Window window;
        window.open(window.write("a.comp", shader));
        const QStringList reasons = window.rows("Reasons");
        QVERIFY2(reasons.filter("if (lane > 3u)").size() == 1 &&
                     reasons.filter("gl_LocalInvocationIndex").size() == 1,
                 qPrintable(reasons.join('\n')));
        QVERIFY(!reasons.join(' ').contains('%'));
        window.clickRow("Reasons", "if (lane > 3u)");
        QCOMPARE(lineOfSelection(window), 10U);
        QCOMPARE(window.rows("Reasons"), reasons);
        window.clickInTable(window.table("Findings").value(0));
        window.click(*window.find("Watch the solver find this"));
        QVERIFY(window.document().step() > 0);
        QCOMPARE(lineOfSelection(window), 12U);
    }

    void aTableSortsFiltersCopiesAndSelects() {
        const Window window;
        window.open(window.write("a.bril", "@main {\n a: int = const 3;\n b: int = add a a;\n c: "
                                           "int = mul b a;\n d: int = sub a a;\n print c d;\n}\n"));
        const auto values = [&] {
            QStringList found;
            for (const QString& row : window.table("Constant results")) {
                found << row.section('|', 1, 1);
            }
            return found.join(' ');
        };
        QCOMPARE(values(), "6 18 0");
        QHeaderView& header = *window.part<TableView>().horizontalHeader();
        window.click(*header.viewport(), {10, 5});
        window.click(*header.viewport(), {10, 5});
        QCOMPARE(values(), "0 18 6");
        window.clickInTable("mul");
        COMPARE_TEXT(window.document().program().name(window.document().selection()), "c");
        QVERIFY(window.label("Used by").contains("print"));
        window.find("Filter the rows")->setFocus();
        window.type("MUL");
        QCOMPARE(values(), "18");
        window.part<TableView>().setFocus();
        window.press("Ctrl+C");
        QVERIFY(
            QGuiApplication::clipboard()->text().startsWith("place\tvalue\tinstruction\tscope\n"));
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("a.bril:4\t18\tc = mul b a\tmain\n"));
    }

    void theCommonStateHasNoChipInResult() {
        const Window window;
        window.open(window.write("a.bril", "@main(p: int) {\n a: int = add p p;\n b: int = add a "
                                           "p;\n c: int = const 3;\n print b c;\n}\n"));
        QCOMPARE(window.rows("Listing").filter("varying").size(), 0);
        QCOMPARE(window.rows("Listing").filter("c = const 3  3").size(), 1);
        window.press("Shift+F10");
        QCOMPARE(window.rows("Listing").filter("varying").size(), 3);
    }

    void aMemberOfASetIsExplained() {
        const Window window;
        const QString path = window.write(
            "a.bril",
            "@main(n: int, m: int) {\n.top:\n m: int = const 1;\n.end:\n print n m;\n}\n");
        window.open(path, {"liveness"});
        window.clickRow("Listing", "m = const 1");
        QLabel* members = qobject_cast<QLabel*>(window.find("Members"));
        window.click(*members, {3, 8});
        QCOMPARE(window.label("Why heading"), "WHY IS n IN .top in?");
        QVERIFY(window.rows("Reasons").value(0).contains("‘print n m’ reads ‘n’"));
        window.find("Member")->setFocus();
        window.press("Ctrl+A");
        window.type("m");
        window.press("Return");
        QVERIFY(window.label("Why heading").startsWith("WHY IS m NOT IN"));
        QVERIFY(window.rows("Reasons").value(0).contains("‘m = const 1’ assigns ‘m’"));
    }

    void theChartListsWhatIsAliveAtItsCursor() {
        const Window window;
        window.open(window.write("a.hlo", R"(HloModule m, is_scheduled=true
ENTRY e {
  x = f32[] parameter(0)
  wide = f32[1024,1024] broadcast(x), dimensions={}
  row = f32[1,1024] slice(wide), slice={[0:1], [0:1024]}
  half = f32[1,512] slice(row), slice={[0:1], [0:512]}
  ROOT one = f32[1,1] slice(half), slice={[0:1], [0:1]}
})"));
        QCOMPARE(window.label("Shares heading"), "ALIVE AT THE PEAK");
        QVERIFY(window.rows("Shares").value(0).endsWith("4.00 MiB"));
        auto& chart = window.part<ChartView>();
        window.click(chart, chart.plotArea().bottomRight().toPoint() - QPoint(3, 3));
        QVERIFY(window.rows("Shares").filter("MiB").isEmpty());
        QAccessibleInterface* access = QAccessible::queryAccessibleInterface(&chart);
        QVERIFY2(access->text(QAccessible::Value).endsWith("one"),
                 qPrintable(access->text(QAccessible::Value)));
        window.press("Left");
        QVERIFY(access->text(QAccessible::Value).endsWith("half"));
    }

    void goToFindsVariablesLinesShapesAndScopes() {
        const Window window;
        window.open(window.write("a.comp", shader));
        const auto matches = [&](const QString& query) {
            window.press("Ctrl+K");
            window.press("Ctrl+A");
            window.type(query);
            return window.rows("Matches");
        };
        QVERIFY(matches("lane").value(0).contains("divergent  a.comp:9"));
        QVERIFY(matches("10").value(0).startsWith("if (lane > 3u)"));
        window.press("Return");
        QCOMPARE(lineOfSelection(window), 10U);
        QByteArray module = "HloModule m\nENTRY e {\n  v0 = f32[7,9] parameter(0)\n";
        for (int number = 1; number <= 40; ++number) {
            module +=
                QString("  v%1 = f32[7,9] negate(v%2), metadata={op_name=\"net/block%3/neg\"}\n")
                    .arg(number)
                    .arg(number - 1)
                    .arg(number % 2)
                    .toUtf8();
        }
        window.open(window.write("a.hlo", module + "}\n"));
        QCOMPARE(matches("f32[7,9]").size(), 41);
        QCOMPARE(window.label("Number of matches"), "41 matches");
        QCOMPARE(matches("block1"), QStringList{"net/block1  20 operations"});
    }

    void sourceGoesToADefinitionInAnotherFile() {
        const Window window;
        window.write("b.glsl", "// Shared.\nuint twice(uint n) {\n    return 2u * n;\n}\n");
        window.open(window.write(
            "a.comp",
            "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "
            "\"b.glsl\"\nshared uint total;\nvoid main() {\n    total = twice(3u);\n}\n"));
        auto& view = window.part<SourceView>();
        const auto defineAt = [&](int column) {
            view.setFocus();
            view.goToLine(6, column);
            window.press("F12");
            return view.textCursor().block().text();
        };
        QCOMPARE(defineAt(6), "shared uint total;");
        QCOMPARE(defineAt(14), "uint twice(uint n) {");
    }

    void theOutlineIsACallTree() {
        const Window window;
        window.open(window.write("a.bril", "@leaf {\n ret;\n}\n@middle {\n call @leaf;\n}\n@main "
                                           "{\n call @middle;\n call @leaf;\n}\n"));
        Docks::raise(window.part<OutlinePanel>());
        window.settle();
        QStringList tree;
        for (int row = 0; row < window.list("Functions").rows().rowCount(); ++row) {
            const ListRow item = window.list("Functions").rows().at(row);
            tree << QString::number(item.indent) + item.text().section(' ', 0, 0);
        }
        QCOMPARE(tree.join(' '), "0main 1middle 2leaf 1leaf");
        window.clickRow("Functions", "middle", true);
        QCOMPARE(window.rows("Functions").size(), 3);
    }

    void latticeChipsNeverOverlap() {
        const Window window("resources/examples/live-variables.bril", {"intervals"});
        window.bench().resize(900, 560);
        window.press("Home");
        const Trace& trace = window.document().trace();
        for (const CellId cell : trace.cells.ids()) {
            std::vector<QRectF> boxes;
            for (const auto& [value, spot] :
                 window.part<LatticePanel>()
                     .placeChips(Hasse(window.document().history(), cell, trace.end()), cell)
                     .spots) {
                const double width = chipWidth(window.document().theme(), spot.second);
                const QRectF box(spot.first - QPointF(width / 2, 9), QSizeF(width, 18));
                QVERIFY(std::ranges::none_of(
                    boxes, [&](const QRectF& other) { return other.intersects(box); }));
                boxes.push_back(box);
            }
        }
    }

    void assistiveSoftwareSeesSelectionsAndTheTimeline() {
        const Window window("resources/examples/optimistic-loop.spvasm");
        window.press("Home");
        QAccessibleInterface* timeline =
            QAccessible::queryAccessibleInterface(&window.part<TimelinePanel>());
        timeline->valueInterface()->setCurrentValue(5);
        QCOMPARE(window.document().cursor(), 5U);
        QVERIFY(timeline->text(QAccessible::Value).startsWith("Step 5 of "));
        window.click(window.graph(), window.graphPosition("same"));
        const auto selected = QAccessible::queryAccessibleInterface(&window.list("Listing"))
                                  ->tableInterface()
                                  ->selectedCells();
        QCOMPARE(selected.size(), 1);
        QVERIFY(selected.front()->text(QAccessible::Name).startsWith("%same"));
    }

private:
    static std::uint32_t lineOfSelection(const Window& window) {
        return window.document().program().source(window.document().selection()).line;
    }

    static constexpr const char* shader = "#version 450\n"
                                          "layout(local_size_x = 64) in;\n"
                                          "shared uint sums[64];\n"
                                          "\n"
                                          "uint square(uint n) {\n"
                                          "    return n * n;\n"
                                          "}\n"
                                          "void main() {\n"
                                          "    uint lane = gl_LocalInvocationIndex;\n"
                                          "    if (lane > 3u) {\n"
                                          "        sums[lane] = square(lane);\n"
                                          "        barrier();\n"
                                          "    }\n"
                                          "}\n";
};

FIXSCOPE_TEST(ResultTest)
#include "result_test.moc"
