#include "core/graph/folds.h"
#include "core/graph/layout/arranger.h"
#include "core/graph/layout/drawing.h"
#include "core/graph/layout/network_simplex.h"
#include "core/ir/lookup.h"
#include "core/support/system/process.h"
#include "tests/support/control_flow_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QLineF>
#include <QTemporaryDir>
#include <random>

using namespace fixscope;

class DrawingTest : public QObject {
    Q_OBJECT

private slots:
    /// Irreducible loops, switches, self-loops and unreachable blocks, folded at random.
    void randomGraphsAreDrawnSoundly() {
        Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
        for (unsigned seed = 0; seed < 40; ++seed) {
            std::mt19937 random(seed);
            const test::Solved solved(
                test::controlFlowText(randomSuccessors(random, 2 + 3 * seed)));
            for (const GraphKindInfo& kind : graphKindsFor(solved.history)) {
                GraphOptions options{kind.kind, FunctionId(0)};
                options.keepsEveryArc = true;
                const Graph graph = buildGraph(solved.history, options);
                Folds folds(graph);
                for (const NodeId node : graph.nodes.ids()) {
                    folds.setOpen(node, random() % 4 != 0);
                }
                const QString fault = faultIn(graph, draw(graph, folds, measure, arranger));
                QVERIFY2(
                    fault.isEmpty(),
                    qPrintable(QString("seed %1, %2: %3").arg(seed).arg(kind.name.data(), fault)));
            }
        }
        QCOMPARE(arranger.failureCount(), 0U);
    }

    /// The simplex method is checked against trying all the values that could be best.
    void theSimplexMethodFindsTheCheapestValues() {
        for (unsigned seed = 0; seed < 60; ++seed) {
            std::mt19937 random(seed);
            const auto below = [&](unsigned limit) {
                return static_cast<std::uint32_t>(random() % limit);
            };
            std::vector<Separation> wishes;
            while (wishes.size() < 9) {
                wishes.push_back(
                    {below(4), below(4), static_cast<std::int32_t>(below(5)) - 2, 1 + below(6)});
            }
            const auto cost = [&](const std::vector<std::int32_t>& values) {
                std::int64_t sum = 0;
                for (const auto [low, high, gap, weight] : wishes) {
                    sum += weight * std::max(0, values[low] + gap - values[high]);
                }
                return sum;
            };
            std::int64_t least = INT64_MAX;
            for (int tried = 0; tried < 13 * 13 * 13; ++tried) {
                least = std::min(least, cost({6, tried % 13, tried / 13 % 13, tried / 169}));
            }
            QCOMPARE(cost(cheapestValues(4, wishes)), least);
        }
    }

    /// Each loop's exit, body and way back must be put on the right sides of each other.
    void loopsInARowCrossNoWires() {
        Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
        const test::Solved solved(test::loopsText(6));
        const Graph graph = buildGraph(solved.history, {GraphKind::ControlFlow, FunctionId(0)});
        const Drawing drawing = draw(graph, Folds(graph, true), measure, arranger);
        std::vector<QLineF> segments;
        for (const Drawing::Wire& wire : drawing.wires) {
            for (std::size_t next = 1; next < wire.points.size(); ++next) {
                // Wires that join end to end do not cross, so the ends are left off.
                const QLineF whole(wire.points[next - 1].x, wire.points[next - 1].y,
                                   wire.points[next].x, wire.points[next].y);
                segments.emplace_back(whole.pointAt(0.01), whole.pointAt(0.99));
            }
        }
        for (const QLineF& one : segments) {
            QVERIFY(std::ranges::none_of(segments, [&](const QLineF& other) {
                return one.intersects(other) == QLineF::BoundedIntersection;
            }));
        }
    }

    /// It is too large to be solved in one go, and has values with many uses.
    void aLargeDataFlowGraphIsDrawnSoundly() {
        std::mt19937 random(1);
        std::string text = "ENTRY e { v0 = f32[] parameter(0)\n";
        for (unsigned value = 1; value < 450; ++value) {
            text += "v" + std::to_string(value) + " = f32[] subtract(v" +
                    std::to_string(value - 1 - random() % std::min(value, 9U)) + ", v" +
                    std::to_string(random() % value / 50 * 50) + ")\n";
        }
        const test::Solved solved(text + '}');
        Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
        const Graph graph = buildGraph(solved.history, {GraphKind::DataFlow, FunctionId(0)});
        QCOMPARE(faultIn(graph, draw(graph, Folds(graph, true), measure, arranger)), "");
    }

    void aLoopIsARegionWithoutItsExit() {
        const test::Solved solved(test::loopsText(2));
        const Graph graph = buildGraph(solved.history, {GraphKind::ControlFlow, FunctionId(0)});
        const auto around = [&](const char* block) {
            const NodeId node = graph.nodeOf[findOperation(*solved.program, block)];
            return graph.title(*solved.program, graph.nodes[node].parent);
        };
        COMPARE_TEXT(around("b3"), "loop %b1");
        COMPARE_TEXT(around("b8"), "loop %b5");
        COMPARE_TEXT(around("b9"), "%main");
    }

    void anUnreachableBlockStandsBeforeItsTarget() {
        const test::Solved solved(test::controlFlowText({{1}, {2}, {3}, {}, {2}}));
        const Graph graph = buildGraph(solved.history, {GraphKind::ControlFlow, FunctionId(0)});
        for (const Arc& arc : graph.arcs) {
            QVERIFY(arc.from < arc.to);
        }
        QCOMPARE(graph.arcs.size(), 4U);
    }

    /// Two groups of two, joined straight across or crosswise. Inside they are laid out alike.
    void aRegionIsMirroredToUncrossItsWires() {
        Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
        for (const bool isCrosswise : {false, true}) {
            Graph graph;
            graph.nodes.add({.end = 7});
            for (const std::uint32_t first : {1U, 4U}) {
                const NodeId group =
                    graph.nodes.add({Node::Kind::Group, {}, Graph::root, {}, first + 3});
                graph.nodes.add({Node::Kind::Operation, {}, group, {}, first + 2});
                graph.nodes.add({Node::Kind::Operation, {}, group, {}, first + 3});
            }
            const NodeId one(isCrosswise ? 6 : 5);
            const NodeId other(isCrosswise ? 5 : 6);
            graph.arcs.add({NodeId(2), one});
            graph.arcs.add({NodeId(3), other});
            const Drawing drawing = draw(graph, Folds(graph, true), measure, arranger);
            const auto x = [&](NodeId node) {
                return drawing.boxes[drawing.boxOf[node]].bounds.left;
            };
            QCOMPARE(x(NodeId(2)) < x(NodeId(3)), x(one) < x(other));
            QCOMPARE(faultIn(graph, drawing), "");
        }
    }

    void aLongOrWideFunctionOpensAsFewBoxes() {
        std::vector<std::vector<std::size_t>> wide(3002, {3001});
        wide.front().resize(3000);
        std::iota(wide.front().begin(), wide.front().end(), 1);
        wide.back().clear();
        Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
        for (const std::string& text : {test::loopsText(1000), test::controlFlowText(wide)}) {
            const test::Solved solved(text);
            const Graph graph = buildGraph(solved.history, {GraphKind::ControlFlow, FunctionId(0)});
            QCOMPARE(graph.nodes[Graph::root].weight, solved.program->blocks.size());
            const Drawing drawing = draw(graph, Folds::initial(graph), measure, arranger);
            QVERIFY(drawing.boxes.size() > 10 && drawing.boxes.size() < 120);
            QCOMPARE(faultIn(graph, drawing), "");
        }
    }

    void aFocusKeepsNeighboursOrPaths() {
        const test::Solved solved(test::controlFlowText({{1, 4}, {2}, {3}, {5}, {5}, {6}, {}}));
        const auto kept = [&](const std::vector<const char*>& names) {
            GraphOptions options{GraphKind::ControlFlow, FunctionId(0)};
            for (const char* name : names) {
                options.focus.push_back(findOperation(*solved.program, name));
            }
            const Graph graph = buildGraph(solved.history, options);
            std::string blocks;
            for (const BlockId block : solved.program->blocks.ids()) {
                blocks +=
                    graph.nodeOf[solved.program->label(block)] ? std::to_string(block.value) : "";
            }
            return blocks;
        };
        COMPARE_TEXT(kept({"b1"}), "0123");
        COMPARE_TEXT(kept({"b5", "b1"}), "1235");
        COMPARE_TEXT(kept({"b2", "b4"}), "24");
    }

    void aBrokenWorkerLeavesAPlainLayout_data() {
        QTest::addColumn<QByteArray>("script");
        QTest::newRow("dies") << QByteArray("#!/bin/sh\nkill -SEGV $$\n");
        QTest::newRow("hangs") << QByteArray("#!/bin/sh\nexec sleep 100\n");
        QTest::newRow("babbles") << QByteArray("#!/bin/sh\nprintf '\\004\\0\\0\\0abcd'\n");
        QTest::newRow("cannot start") << QByteArray();
    }
    void aBrokenWorkerLeavesAPlainLayout() {
        QFETCH(const QByteArray, script);
        const QTemporaryDir folder;
        QFile worker(folder.filePath("worker"));
        QVERIFY(worker.open(QIODevice::WriteOnly));
        worker.write(script);
        worker.setPermissions(QFile::ReadOwner | QFile::ExeOwner);
        worker.close();
        Arranger arranger(worker.fileName().toStdString(), std::chrono::milliseconds(50));
        const test::Solved solved(test::loopsText(3));
        const Graph graph = buildGraph(solved.history, {GraphKind::ControlFlow, FunctionId(0)});
        QCOMPARE(faultIn(graph, draw(graph, Folds(graph, true), measure, arranger)), "");
        QVERIFY(arranger.failureCount() > 0);
    }

private:
    static std::vector<std::vector<std::size_t>> randomSuccessors(std::mt19937& random,
                                                                  std::size_t count) {
        std::vector<std::vector<std::size_t>> successors(count);
        for (std::size_t block = 0; block + 1 < count; ++block) {
            for (std::size_t ways = random() % 8 == 0 ? 4 : 1 + random() % 2; ways > 0; --ways) {
                const std::size_t back = block - random() % std::min<std::size_t>(block + 1, 6);
                const std::size_t target = random() % 6 == 0 ? back : block + 1 + random() % 3;
                successors[block].push_back(std::clamp<std::size_t>(target, 1, count - 1));
            }
        }
        return successors;
    }

    static Size measure(const Drawing::Box& box) {
        return {80.0 + box.node.value * 37 % 200,
                box.isFrame ? 34 : 30.0 + box.node.value * 13 % 90};
    }

    static bool overlap(const Rectangle& a, const Rectangle& b) {
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }
    static bool touches(Point point, const Rectangle& box) {
        return overlap({point.x - 1, point.y - 1, point.x + 1, point.y + 1}, box);
    }

    static QString faultIn(const Graph& graph, const Drawing& drawing) {
        for (const Drawing::Box& box : drawing.boxes) {
            for (const Drawing::Box& other : drawing.boxes) {
                if (&box != &other && box.parent == other.parent &&
                    overlap(box.bounds, other.bounds)) {
                    return "two boxes overlap";
                }
            }
            const Rectangle& frame = drawing.boxes[box.parent ? box.parent : BoxId(0)].bounds;
            if (box.bounds.left < frame.left || box.bounds.right > frame.right ||
                box.bounds.top < frame.top || box.bounds.bottom > frame.bottom) {
                return "a box sticks out of its frame";
            }
        }
        std::size_t drawn = 0;
        for (const RouteId id : drawing.routes.ids()) {
            const Drawing::Route& route = drawing.routes[id];
            drawn += route.from == route.to ? 0 : route.arcs.size();
            if (const QString fault = faultIn(drawing, id); !fault.isEmpty()) {
                return fault;
            }
        }
        const auto between = std::ranges::count_if(graph.arcs, [&](const Arc& arc) {
            return drawing.boxOf[arc.from] != drawing.boxOf[arc.to];
        });
        return std::cmp_equal(drawn, between) ? "" : "an arc is lost";
    }

    static QString faultIn(const Drawing& drawing, RouteId routeId) {
        const Drawing::Route& route = drawing.routes[routeId];
        const std::vector<WireId> wires = drawing.wiresOf(routeId);
        for (const WireId id : wires) {
            const Drawing::Wire& wire = drawing.wires[id];
            const Point end = wire.points.back();
            const bool goesOn = std::ranges::any_of(wires, [&](WireId next) {
                const Point start = drawing.wires[next].points.front();
                return next != id && touches(end, {start.x, start.y, start.x, start.y});
            });
            if (wire.isLast ? !touches(end, drawing.boxes[route.to].bounds) : !goesOn) {
                return "a wire ends in the air";
            }
            if (wire.isFirst && !touches(wire.points.front(), drawing.boxes[route.from].bounds)) {
                return "a wire starts in the air";
            }
            for (std::size_t next = 1; next < wire.points.size(); ++next) {
                const auto [left, right] =
                    std::minmax(wire.points[next - 1].x, wire.points[next].x);
                const auto [top, bottom] =
                    std::minmax(wire.points[next - 1].y, wire.points[next].y);
                if (std::ranges::any_of(
                        drawing.boxes,
                        [&, swept = Rectangle{left, top, right, bottom}](const auto& box) {
                            return !box.isFrame && overlap(swept, box.bounds);
                        })) {
                    return "a wire runs through a box";
                }
            }
        }
        return wires.empty() ? "a route has no wire" : "";
    }
};

FIXSCOPE_TEST(DrawingTest)
#include "drawing_test.moc"
