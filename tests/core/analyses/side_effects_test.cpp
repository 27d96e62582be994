#include "core/analyses/tensorflow/side_effects.h"
#include "core/debug/narrator.h"
#include "core/debug/order_graph.h"
#include "core/ir/lookup.h"
#include "core/support/system/file.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

#include <bitset>
#include <random>

using namespace fixscope;

class SideEffectsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void orders_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("others");
        QTest::addColumn<QString>("upstream");
        QTest::addColumn<QString>("usual");
        const auto add = [](const char* name, const char* body, const char* others,
                            const char* upstream, const char* usual = nullptr) {
            QTest::newRow(name) << body << others << upstream << (usual ? usual : upstream);
        };
        add("reads overlap", "WRITE %a READ %a READ %a READ %b WRITE %a", "", "1<0 2<0 4<1,2");
        add("a barrier", "READ %a WRITE %b PRINT READ %a WRITE %a", "", "2<0,1 3<2 4<3");
        add("allocation is skipped", "PRINT %v = VAR v WRITE %v", "", "2<0");
        add("freeing is a write", R"(READ %a "tf.StackCloseV2"(%a) : (!r) -> ())", "", "1<0");
        add("an unknown read passes reads", "%u = OPAQUE READ %a WRITE %b READ %u WRITE %a", "",
            "3<2 4<1,3");
        add("sends are private", "SEND x PRINT SEND y SEND x", "", "3<0");
        add("a stateless operation is quiet",
            R"(WRITE %a "tf.Mystery"(%a) {is_stateless = true} : (!r) -> () READ %a)", "", "2<0");
        add("another dialect is a barrier",
            R"(WRITE %a "other.op"() {is_stateless = true} : () -> () READ %b)", "", "1<0 2<1");
        add("effects rise out of regions",
            R"(READ %a READ %b "tf_device.launch"() ({ WRITE %a tf_device.return }) : () -> ())",
            "", "4<0");
        add("a clean call has no effects", "WRITE %a call @f(%a) : (!r) -> () READ %a",
            R"(func.func @f(%x: !r) { "tf.Assert"() : () -> () call @f(%x) : (!r) -> () return })",
            "2<0");
        add("effects rise through recursion", "SEND k READ %b call @f() : () -> ()",
            R"(func.func @f() { call @g() : () -> () return }
               func.func @g() { call @f() : () -> () SEND k return })",
            "2<0");
        add("a missing callee may do anything", "READ %a call @nowhere(%b) : (!r) -> ()", "",
            "1<0");
        add("only the listed variables are updated",
            R"(READ %a READ %b "tf.TPUExecuteAndUpdateVariables"(%a, %b)
               {device_var_updates_indices = [-1, 0]} : (!r, !r) -> ())",
            "", "2<1");

        add("a loop's condition", R"(SEND k "tf.While"(%a) {cond = @c, body = @d} : (!r) -> !r)",
            R"(func.func @c(%x: !r) { SEND k return } func.func @d(%x: !r) -> !r { return %x : !r })",
            "", "1<0");
        add("inside a loop's condition",
            R"("tf.WhileRegion"() ({ SEND k SEND k "tf.Yield"() : () -> () },
               { "tf.Yield"() : () -> () }) : () -> () SEND k)",
            "", "", "5<4 1<0");
        add("its own predecessor",
            R"(%u = OPAQUE "tf.DeleteMultiDeviceIterator"(%a, %u) : (!r, !r) -> ())", "", "1<1",
            "");
        add("a resource carried into a loop's region",
            R"(READ %a "tf.WhileRegion"(%a) ({ ^c(%x: !r): "tf.Yield"() : () -> () },
               { ^b(%x: !r): WRITE %x "tf.Yield"(%x) : (!r) -> () }) : (!r) -> !r)",
            "", "", "4<0");
        add("a callee's own handle", "%v = VAR v READ %v call @f(%a) : (!r) -> ()",
            "func.func @f(%x: !r) { %w = VAR v WRITE %w return }", "", "2<1");
        add("a resource passed into any other region",
            R"("other.loop"(%a) ({ ^b(%x: !r): WRITE %x READ %a }) : (!r) -> ())", "", "", "1<0");
        add("a resource passed to replicas",
            R"(%v = VAR v %w = VAR w tf_device.replicate([%a, %b] as %x: !r, %v as %y: !r) {n = 2 : i32}
               { WRITE %x WRITE %y READ %b READ %v READ %w tf_device.return })",
            "", "", "4<2 5<3");
        add("a handle that a callee takes out of other data", "READ %b call @f(%a) : (!r) -> ()",
            R"(func.func @f(%x: !r) { %h = "tf.TensorListGetItem"() : () -> !r WRITE %h return })",
            "", "1<0");
        add("a call that TensorFlow defines as pure",
            R"(READ %a READ %b "tf.LegacyCall"(%a) {f = @f} : (!r) -> ()
               "tf.PartitionedCall"(%b) {f = @g} : (!r) -> ())",
            "func.func @f(%x: !r) { WRITE %x return } func.func @g(%x: !r) { return }", "", "2<0");
        add("a callee without a body", "READ %a call @f() : () -> ()", "func.func private @f()", "",
            "1<0");
        add("a fetch after a private access",
            R"(tf_executor.graph { tf_executor.island wraps PRINT tf_executor.island wraps SEND k })",
            "", "6<5 1<0", "6<2,5 1<0");
    }
    void orders() {
        QFETCH(QString, body);
        QFETCH(QString, others);
        const std::string text = test::tensorflow(
            ("func.func @main(%a: !r, %b: !r) { " + body + " return } " + others).toStdString());
        QTEST(QString::fromStdString(orderOf(test::Solved(text, {.rules = "upstream"}))),
              "upstream");
        QTEST(QString::fromStdString(orderOf(test::Solved(text))), "usual");
    }

    /// Whatever conflicts is ordered, and each edge is between operations that conflict.
    void randomProgramsAreOrderedJustEnough() {
        struct Access {
            const char* text;
            int resource;
            bool writes;
        };
        constexpr int any = 0;
        constexpr int channel = 9;
        constexpr std::array<Access, 9> kinds{{{"READ %a ", 1, false},
                                               {"WRITE %a ", 1, true},
                                               {"READ %b ", 2, false},
                                               {"WRITE %b ", 2, true},
                                               {"READ %c ", 3, false},
                                               {"READ %u ", any, false},
                                               {"WRITE %u ", any, true},
                                               {"PRINT ", any, true},
                                               {"SEND k ", channel, true}}};
        const auto conflict = [&](const Access& x, const Access& y) {
            const bool mayBeAny = x.resource != channel && y.resource != channel &&
                                  (x.resource == any || y.resource == any);
            return (x.writes || y.writes) && (x.resource == y.resource || mayBeAny);
        };
        constexpr std::size_t length = 16;
        std::mt19937 random(6);
        for (int round = 0; round < 200; ++round) {
            std::vector<Access> accesses;
            std::string text = "func.func @f(%a: !r, %b: !r, %c: !r) { %u = OPAQUE ";
            while (accesses.size() < length) {
                text += accesses.emplace_back(kinds[random() % kinds.size()]).text;
            }
            const test::Solved solved(test::tensorflow(text + "return }"));
            const OrderGraph graph(solved.history, solved.trace.end());
            const std::uint32_t first = findOperation(*solved.program, "#1").value;
            std::array<std::bitset<length>, length> earlier;
            for (std::size_t late = 0; late < length; ++late) {
                for (const OperationId source : graph.predecessors(OperationId(first + late))) {
                    QVERIFY2(conflict(accesses[source.value - first], accesses[late]),
                             text.c_str());
                    earlier[late] |= earlier[source.value - first];
                    earlier[late].set(source.value - first);
                }
                for (std::size_t early = 0; early < late; ++early) {
                    QVERIFY2(earlier[late][early] || !conflict(accesses[early], accesses[late]),
                             text.c_str());
                }
            }
        }
    }

    void edgesNameTheirHazardAndResource() {
        const test::Solved solved(test::tensorflow(
            "func.func @f(%a: !r) { WRITE %a WRITE %a READ %a PRINT PRINT return }"));
        const OrderGraph graph(solved.history, solved.trace.end());
        std::string edges;
        for (const OperationId operation : solved.program->operations.ids()) {
            for (const Link& link : graph.links(operation)) {
                edges += link.label + ' ' + link.group + (graph.isSink(operation) ? " sink" : "; ");
            }
        }
        COMPARE_TEXT(edges, "WAW %a; RAW %a; WAR %a; WAW unknown sink");
    }

    void eachStepKeepsTheLastAccesses() {
        const test::Solved solved(test::tensorflow(
            "func.func @f(%a: !r) { WRITE %a READ %a READ %a WRITE %a PRINT return }"));
        const CellId record = solved.history.cellsOf(OperationId(0)).front();
        std::string seen;
        for (Moment moment = solved.trace.phases.back().start; moment <= solved.trace.end();
             ++moment) {
            seen +=
                Narrator(solved.history).value(record, solved.history.valueAt(record, moment), 99);
            seen += "; ";
        }
        COMPARE_TEXT(seen, "untouched; written by #0; written by #0, read by #1; "
                           "written by #0, read by #2 #1; written by #3; untouched; ");
    }

    void theOrderOfWorkChangesNothing() {
        for (const char* example : {"side-effect-order.mlir", "swapped-handles.mlir"}) {
            const std::string text = readFile(test::projectFile("resources/examples/") + example);
            for (const OrderInfo& order : fixscope::orders) {
                const test::Solved solved(text, {.order = {order.kind, 3}});
                COMPARE_TEXT(solved.facts(), test::Solved(text).facts());
                for (Moment step = 1; step <= solved.trace.end(); ++step) {
                    const std::string sentence = Narrator(solved.history).tell(step);
                    QVERIFY2(sentence.ends_with('.') && sentence.find('{') == std::string::npos,
                             sentence.c_str());
                }
            }
        }
    }

    void aPinnedEffectLiftsABarrier() {
        const std::string text =
            test::tensorflow("func.func @f(%a: !r, %b: !r) { WRITE %a PRINT WRITE %b return }");
        COMPARE_TEXT(orderOf(test::Solved(text, {.pins = {"#1 effect=none"}})), "");
        COMPARE_TEXT(orderOf(test::Solved(text, {.pins = {"#1 effect=read %b"}})), "2<1");
        COMPARE_TEXT(orderOf(test::Solved(text, {.pins = {"#1 effect=none", "%b resource=%a"}})),
                     "2<0");
    }

    void oneFunctionCoversItsRegionsAndSeesItsCallees() {
        const test::Solved solved(test::tensorflow(R"(
            func.func @callee() { SEND k return }
            func.func @caller() {
              "tf_device.launch"() ({ SEND k func.call @callee() : () -> () tf_device.return })
                : () -> ()
              return
            })"),
                                  {.function = "caller"});
        COMPARE_TEXT(orderOf(solved), "1<0");
        COMPARE_TEXT(solved.fact("callee/#0"), "");
    }
};

FIXSCOPE_TEST(SideEffectsTest)
#include "side_effects_test.moc"
