#include "core/graph/graph.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace fixscope;

class RegionNamesTest : public QObject {
    Q_OBJECT

private slots:
    void aSliceIsNamedAfterTheLayersWhoseWeightsItReads() {
        std::string text = "ENTRY e { x0 = f32[] constant(1)\n";
        for (int layer = 0; layer < 200; ++layer) {
            text += fmt::format("net__Layer_{0}__Dense_0.{1} = f32[] parameter({0})\n"
                                "y{0} = multiply(x{0}, net__Layer_{0}__Dense_0.{1})\n"
                                "z{0} = multiply(y{0}, y{0})\n"
                                "x{2} = add(z{0}, z{0})\n",
                                layer, 900 - layer, layer + 1);
        }
        const test::Solved solved(text + '}');
        const Graph graph = buildGraph(solved.history, {GraphKind::DataFlow, FunctionId(0)});
        const std::vector<NodeId> slices = graph.children(Graph::root);
        QVERIFY(graph.title(*solved.program, slices.front()).starts_with("net Layer_0 … Layer_"));
        QVERIFY(graph.title(*solved.program, slices.back()).ends_with(" … Layer_199"));
        COMPARE_TEXT(graph.commonestOperations(*solved.program, slices.front()), "multiply, add");
    }
};

FIXSCOPE_TEST(RegionNamesTest)
#include "region_names_test.moc"
