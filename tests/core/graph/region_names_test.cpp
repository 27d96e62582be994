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
        COMPARE_TEXT(workIn(solved, graph, slices.front()), "multiply add ");
    }

    void aRegionNamesItsDotsAndCollectivesBeforeItsBroadcasts() {
        std::string text = "ENTRY e { x0 = f32[4,4] parameter(0)\n";
        for (int number = 0; number < 9; ++number) {
            text += fmt::format("x{} = f32[4,4] broadcast(x{}), dimensions={{0,1}}\n", number + 1,
                                number);
        }
        const test::Solved solved(
            text + "d = f32[4,4] dot(x9, x9)\n g = f32[4,4] all-gather(d), dimensions={0}\n}");
        const Graph graph = buildGraph(solved.history, {GraphKind::DataFlow, FunctionId(0)});
        COMPARE_TEXT(workIn(solved, graph, Graph::root), "all-gather dot ");
    }

    void tuplesBecomeWiresAndOperandsAreNumberedWhereOrderMatters() {
        const test::Solved solved(R"(
            pair { t = (f32[], f32[]) parameter(0)
                   ROOT r = f32[] get-tuple-element(t), index=0 }
            ENTRY e { p = (f32[], f32[]) parameter(0)
                      a = f32[] get-tuple-element(p), index=0
                      b = f32[] get-tuple-element(p), index=1
                      unused = f32[] get-tuple-element(p), index=1
                      n = f32[] negate(a)
                      difference = f32[] subtract(b, n)
                      sum = f32[] add(difference, n)
                      both = (f32[], f32[]) tuple(sum, n)
                      ROOT c = f32[] call(both), to_apply=pair })");
        const Program& program = *solved.program;
        GraphOptions options{GraphKind::DataFlow, program.entryFunction()};
        options.hidesPlumbing = true;
        const Graph graph = buildGraph(solved.history, options);
        std::string arcs;
        for (const Arc& arc : graph.arcs) {
            arcs +=
                fmt::format("{}>{}{} ", program.name(graph.nodes[arc.from].operation),
                            program.name(graph.nodes[arc.to].operation), graph.labels[arc.label]);
        }
        std::erase(arcs, '%');
        COMPARE_TEXT(
            arcs, "p>unused p>n p>difference0 n>difference1 difference>sum n>sum sum>c0 n>c1 t>r ");
    }

private:
    static std::string workIn(const test::Solved& solved, const Graph& graph, NodeId region) {
        std::string text;
        for (const Work& work : graph.mainWork(*solved.program, region)) {
            text += work.mnemonic + ' ';
        }
        return text;
    }
};

FIXSCOPE_TEST(RegionNamesTest)
#include "region_names_test.moc"
