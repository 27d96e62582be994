#include "core/ir/lookup.h"
#include "tests/support/control_flow_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/graph/graph_view.h"
#include "views/graph/pointing.h"
#include "views/widgets/text.h"

#include <QClipboard>
#include <QMenuBar>
#include <QMimeData>
#include <QTabBar>
#include <random>

using namespace fixscope;
using test::Window;

class HabitsTest : public QObject {
    Q_OBJECT

private slots:
    void foldingKeepsTheRegionUnderThePointer() {
        const Window window(loop);
        GraphView& graph = window.graph();
        const auto regionAt = [&](QPoint point) {
            const Scene& scene = *graph.model().scene();
            const BoxId box = scene.boxAt(graph.camera().toScene(point));
            return box ? scene.contents[box].title +
                             (scene.drawing.boxes[box].isFrame ? " open" : "")
                       : "";
        };
        const Scene& scene = *graph.model().scene();
        const BoxId header = scene.boxAt(graph.camera().toScene(window.graphPosition("%i")));
        const QPointF corner = scene.bounds(scene.drawing.boxes[header].parent).topLeft();
        const QPoint title = graph.camera().toWidget(corner + QPointF(60, 12)).toPoint();
        QCOMPARE(regionAt(title), "loop %header open");

        window.click(graph, title);
        QCOMPARE(regionAt(title), "loop %header");
        QCOMPARE(graph.model().scene()->drawing.boxes.size(), 4U);
        window.click(graph, title);
        QCOMPARE(regionAt(title), "loop %header open");
    }

    void oneSelectionIsShared() {
        const Window window(loop);
        window.click(window.graph(), window.graphPosition("%k2"));
        QVERIFY(window.label("Why heading").contains("%k2"));
        window.press("Down");
        QCOMPARE(selected(window), "%next");
        window.press("Escape");
        QVERIFY(!window.document().selection());
    }

    void everyGraphShowsTheFunction() {
        const Window window(loop);
        for (const auto& [tab, arcs] :
             {std::pair{"Control dependence", 4U}, {"Data flow", 12U}, {"Control flow", 7U}}) {
            window.choose({"View", "Graph", tab});
            QCOMPARE(window.graph().model().scene()->graph->arcs.size(), arcs);
        }
    }

    void goingToAValueUnfoldsItsRegions() {
        const Window window;
        window.open(window.write("long.spvasm", test::loopsText(300).c_str()));
        window.press("Ctrl+K");
        window.type("v903");
        window.press("Return");
        QCOMPARE(selected(window), "%v903");
        const Scene& scene = *window.graph().model().scene();
        QCOMPARE(scene.node(scene.boxOf(window.document().selection())).kind, Node::Kind::Block);
        QVERIFY(window.graph().rect().contains(window.graphPosition("%v903")));

        window.press("Ctrl+K");
        window.type("go to start");
        window.press("Return");
        QCOMPARE(window.document().cursor(), 0U);
    }

    void aDataFlowGraphIsNarrowedDown() {
        const Window window("resources/examples/dead-loop-state.hlo", {"dataflow"});
        const auto goTo = [&](const char* name) {
            window.press("Ctrl+K");
            window.type(name);
            window.press("Return");
        };
        const auto operationNamed = [&](const char* name) {
            return findOperation(window.document().program(), name);
        };
        const auto isDrawn = [&](const char* name) {
            return static_cast<bool>(window.graph().model().scene()->boxOf(operationNamed(name)));
        };
        // An example's title has this word too.
        goTo("state");
        QCOMPARE(selected(window), "%state");

        goTo("rates");
        QVERIFY(receivesSelection(window.document(), operationNamed("rate")));
        QVERIFY(!receivesSelection(window.document(), operationNamed("weights")));
        window.choose({"View", "Filter", "Show the Neighbourhood"});
        QVERIFY(isDrawn("loop") && !isDrawn("answer") && !isDrawn("guess"));
        goTo("answer");
        window.choose({"View", "Filter", "Show the Paths"});
        QVERIFY(isDrawn("start") && isDrawn("answer") && !isDrawn("guess"));
        window.choose({"View", "Filter", "Show the Whole Graph"});
        window.choose({"View", "Filter", "Hide Constants"});
        QVERIFY(isDrawn("guess") && !isDrawn("zero"));

        window.choose({"Run", "Analysis", "Liveness"});
        QVERIFY(isDrawn("length"));
        window.choose({"View", "Filter", "Hide What Stays Dead"});
        QVERIFY(isDrawn("step") && !isDrawn("length"));
    }

    void searchingWrapsRound() {
        const Window window(loop);
        window.clickRow("Listing", "%entry:");
        window.press("Ctrl+F");
        window.type("phi");
        for (const char* expected : {"%i", "%k", "%k2", "%i"}) {
            QCOMPARE(selected(window), expected);
            window.press("Return");
        }
    }

    void aChangedFileReloadsWithThePlaceKept() {
        const Window window;
        const QString path = window.write("é dited.spvasm", test::loopsText(1).c_str());
        window.open(path);
        window.clickRow("Listing", "%v3 =");
        window.press("Home");
        window.press("F10");
        window.write(
            "é dited.spvasm",
            QByteArray(test::loopsText(2).c_str()).replace("%v0 =", "%new = OpUndef %int\n%v0 ="));
        QTRY_COMPARE_WITH_TIMEOUT(window.document().program().blocks.size(), 10U, 60'000);
        QCOMPARE(selected(window), "%v3");
        QCOMPARE(window.document().cursor(), 1U);
        QCOMPARE(window.bench().settings().value("recent").toStringList(), QStringList{path});
    }

    void anErrorLeavesWhatWasOpen() {
        const Window window(loop);
        const auto before = window.document().run();
        const QString path =
            window.write("bad.spvasm", "OpCapability Shader\n%a = OpTypeInt <b>x\n");
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter(QPoint(700, 400), Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({700, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(window.bench().windowHandle(), &enter);
        QCoreApplication::sendEvent(window.bench().windowHandle(), &drop);
        window.settle();
        QVERIFY2(window.label("Error").startsWith(path + ":2:16: error: "),
                 qPrintable(window.label("Error")));
        QCOMPARE(window.document().run(), before);
    }

    void pastedTextOpensAndIsValidated() {
        const Window window;
        QGuiApplication::clipboard()->setText(test::loopsText(1).c_str());
        window.press("Ctrl+V");
        QCOMPARE(window.document().program().blocks.size(), 6U);
        // It has no entry point.
        QTRY_VERIFY_WITH_TIMEOUT(window.label("Notice").contains("did not validate"), 60'000);
    }

    void everyExampleOpensAtStepZero() {
        const Window window;
        window.click(*window.find("A divergent branch"));
        QCOMPARE(window.document().run()->options.analysis, "divergence");
        QFile index(":/examples/index.tsv");
        QVERIFY(index.open(QIODevice::ReadOnly));
        while (!index.atEnd()) {
            const QStringList fields = QString(index.readLine()).split('\t');
            window.choose({"File", "Open Example", fields[4]});
            if (!window.label("Error").contains("install")) {
                QCOMPARE(toQt(window.document().run()->input->path), ":/examples/" + fields[0]);
                QCOMPARE(window.document().cursor(), 0U);
            }
        }
    }

    void themesSizesAndDocksChangeAndComeBack() {
        const Window window(loop);
        const auto background = [&] {
            return window.graph().grab().toImage().pixelColor(2, 2).lightness();
        };
        QVERIFY(background() < 60);
        window.choose({"View", "Theme", "Light"});
        QVERIFY(background() > 200);
        const int row = window.list("Listing").rowHeight(0);
        window.press("Ctrl+=");
        QVERIFY(window.list("Listing").rowHeight(0) > row);
        window.press("Home");
        window.choose({"View", "Panels", "Worklist"});
        QVERIFY(window.find("Waiting tasks") == nullptr);
        window.choose({"View", "Reset Panels"});
        QVERIFY(window.find("Waiting tasks") != nullptr);
    }

    void everyControlHasAName() {
        const Window window(loop);
        for (const QWidget* widget : window.bench().findChildren<QWidget*>()) {
            const bool isControl = widget->inherits("QAbstractButton") ||
                                   widget->inherits("QLineEdit") ||
                                   widget->inherits("QAbstractItemView");
            QVERIFY2(!isControl || !widget->isVisible() || !widget->accessibleName().isEmpty(),
                     widget->metaObject()->className());
        }
    }

    void aSmallScreenHasRoomForEveryTabAndMenu() {
        const Window window;
        window.bench().resize(1280, 700);
        window.choose({"Lessons", "Liveness"});
        window.choose({"Compare", "With Another Order", "Last"});
        QCOMPARE(window.bench().size(), QSize(1280, 700));
        for (const QTabBar* tabs : window.bench().findChildren<QTabBar*>()) {
            QTRY_VERIFY(!tabs->isVisible() || tabs->sizeHint().width() <= tabs->width());
        }
        QVERIFY(window.table("Findings").isEmpty());
        window.open(toQt(test::projectFile("resources/examples/dead-loop-state.hlo")));
        QCOMPARE(window.table("Findings").size(), 1);
        for (const QAction* title : window.bench().menuBar()->actions()) {
            const auto items = title->menu()->actions();
            QVERIFY(std::ranges::count_if(items, [](const QAction* item) {
                        return item->isVisible() && !item->isSeparator();
                    }) <= 24);
        }
    }

    void likeNamedCommandsAreToldApart() {
        const Window window("resources/examples/live-variables.bril");
        window.press("Ctrl+K");
        window.type("live var");
        QCOMPARE(window.rows("Matches"),
                 (QStringList{"Live variables  Open Example", "Live variables  Analysis",
                              "Live variables  With Another Analysis"}));
    }

    /// It waits for nothing between actions, so results arrive in the middle of other work.
    void aRandomWalkKeepsTheWindowSound() {
        const Window window(loop);
        const QStringList files{window.write("long.spvasm", test::loopsText(40).c_str()),
                                QFINDTESTDATA("../../resources/examples/dead-loop-state.hlo"),
                                QFINDTESTDATA("../../resources/examples/live-variables.bril"),
                                QFINDTESTDATA("../../resources/examples/divergent-branch.spvasm")};
        const QStringList keys{"F10",    "Shift+F10", "F11",          "Shift+F11",    "F5",
                               "Home",   "F9",        "Alt+Left",     "Ctrl+0",       "Ctrl+1",
                               "Ctrl+2", "Ctrl+3",    "Ctrl+Shift+U", "Ctrl+Shift+O", "Ctrl+]",
                               "Ctrl+[", "Ctrl+R",    "Down",         "Return",       "Backspace"};
        std::mt19937 random(1);
        const auto below = [&](qsizetype bound) {
            return static_cast<int>(random() % static_cast<unsigned>(bound));
        };
        for (int action = 0; action < 600; ++action) {
            const int kind = below(20);
            if (kind == 0) {
                window.document().open(files[below(files.size())].toStdString());
            } else if (kind == 1) {
                const QList<QAction*> choices = window.bench()
                                                    .menu(Workbench::Menu::Run)
                                                    .actions()[below(3)]
                                                    ->menu()
                                                    ->actions();
                choices[below(choices.size())]->trigger();
            } else if (kind < 10) {
                QTest::keySequence(window.bench().windowHandle(), keys[below(keys.size())]);
            } else {
                QWidget* target =
                    kind < 15
                        ? &window.graph()
                        : window.list(QStringList{"Listing", "Causes", "Waiting tasks"}[below(3)])
                              .viewport();
                const QPoint point(below(target->width()), below(target->height() + 1));
                kind % 2 == 0 ? QTest::mouseClick(target, Qt::LeftButton, {}, point)
                              : QTest::mouseDClick(target, Qt::LeftButton, {}, point);
            }
            QCoreApplication::processEvents();
            QVERIFY(window.document().cursor() <= window.document().trace().end());
        }
        window.settle();
        QVERIFY(window.graph().model().isCurrent());
        QCOMPARE(window.label("Error"), "");
    }

private:
    static QString selected(const Window& window) {
        const OperationId selection = window.document().selection();
        return selection ? toQt(window.document().program().name(selection)) : "";
    }

    const QString loop = "resources/examples/optimistic-loop.spvasm";
};

FIXSCOPE_TEST(HabitsTest)
#include "habits_test.moc"
