#include "core/formats/formats.h"
#include "core/formats/mlir/read.h"
#include "core/ir/lookup.h"
#include "core/support/error.h"
#include "core/support/system/plugin.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

using namespace fixscope;

class MlirReaderTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void recognisesOnlyMlir() {
        for (const char* text : {"module {", "// a\r\nfunc.func @f", "#loc = loc(unknown)",
                                 "!t = i32", R"("builtin.module"())", "module attributes {"}) {
            QVERIFY2(mlir::recognises(text), text);
        }
        for (const char* text : {"#version 450", "# Bril\n@main {}", "#define N = 3", "!0 = !{}",
                                 "module asm \"\"", "// a\nvoid main()", "HloModule m", "{}"}) {
            QVERIFY2(!mlir::recognises(text), text);
        }
    }

    void readsTheShortFormsOfTheExecutor() {
        const auto program = read(R"(func.func @f(%x: !t, %p: tensor<i1>, %i: tensor<i32>) {
          tf_executor.graph {
            %next, %token, %c0 = tf_executor.NextIteration.Source : !t {device = ""}
            %in:2 = tf_executor.Enter %x frame "a/b" parallel_iterations 5 constant : !t
            %m:3 = tf_executor.Merge %in#0, %next, %c0 : !t
            %go:2 = tf_executor.LoopCond %p, %m#2 : (tensor<i1>, !tf_executor.control)
                -> (tensor<i1>, !tf_executor.control)
            %no, %yes, %c1 = tf_executor.Switch %m#0, %go#0 : !t
            %n:4 = tf_executor._SwitchN %yes, %i of 3 (%c1) : !t
            tf_executor.NextIteration.Sink [%token] %n#2, %c1 : !t
            %out:2 = tf_executor.Exit %no : !t
            %c2 = tf_executor.ControlTrigger %c0, %out#1
            %y, %c3 = tf_executor.island(%c2) wraps "tf.Neg"(%out#0) : (!t) -> !t
          }
          return
        })");
        COMPARE_TEXT(listing(*program, FunctionId(1)), R"(graph#13.graph:
#0 %next = NextIteration.Source
#1 %in:2 = Enter %x
#2 %m:3 = Merge %in#0, %next, %c0
#3 %go:2 = LoopCond %p, %m#2
#4 %no = Switch %m#0, %go#0
#5 %n:4 = _SwitchN %yes, %i, %c1
#6 NextIteration.Sink %token, %n#2, %c1
#7 %out:2 = Exit %no
#8 %c2 = ControlTrigger %c0, %out#1
#11 %y = island Neg %out#0 after %c2
#12 fetch
)");
        QVERIFY(program->isImplicit(findOperation(*program, "#12")));
        QVERIFY(!program->isImplicit(findOperation(*program, "#9")));
        QCOMPARE(program->line(findOperation(*program, "%no")), 8U);
    }

    void readsReplicasAndOtherDialects() {
        const auto program = read(R"(func.func @f(%a: !r, %b: !r) {
          %k = arith.constant dense<[1, 2]> : tensor<2xi32>
          %s = "arith.addf"(%k) <{fastmath = #arith.fastmath<none>}> : (tensor<2xi32>) -> !my.type
          %e:2 = tf_device.replicate(%a as %one: !r, [%a, %b] as %each: !r) {n = 2 : i32} {
            tf_device.return %each : !r
          }
          return
        })");
        COMPARE_TEXT(program->text(findOperation(*program, "%k"), Verbosity::Brief),
                     "#0 %k = arith.constant [1, 2]");
        COMPARE_TEXT(program->caption(findOperation(*program, "%s")), "!my.type");
        COMPARE_TEXT(program->id(findOperation(*program, "%each")), "#3:r0a0");
        COMPARE_TEXT(program->id(findOperation(*program, "%one")), "#3:r0a1");
    }

    void locationsGiveTheAuthorsLineAndScope() {
        const auto program = read(R"(
          func.func @f(%x: !t loc(unknown)) {
            %y = "tf.Neg"(%x) : (!t) -> !t loc(#all)
            return
          }
          #stack = loc(callsite("/venv/site-packages/ops.py":9:1 at
                       callsite("/src/model.py":42:5 at "/src/train.py":3:1)))
          #all = loc(fused["Neg:", "encoder/layer_1/Neg@f"(#stack)]))");
        const OperationId negation = findOperation(*program, "%y");
        COMPARE_TEXT(program->source(negation).file, "/src/model.py");
        QCOMPARE(program->source(negation).line, 42U);
        COMPARE_TEXT(program->nameScope(negation), "encoder/layer_1");
        QCOMPARE(program->line(negation), 3U);
        COMPARE_TEXT(program->text(negation, Verbosity::Brief), "#0 %y = Neg %x");
        QVERIFY(!program->source(findOperation(*program, "#1")));
    }

    void aStackMayBeWrittenOutermostFirst() {
        const auto program = readProgram({R"(func.func @f(%x: i32) {
     %y = "tf.Neg"(%x) : (i32) -> i32 loc(callsite("train.py":3:1 at callsite("train.py":42:5 at
          "/venv/site-packages/tensorflow/python/framework/ops.py":9:1)))
     return
   })",
                                          {},
                                          {}});
        QCOMPARE(program->source(findOperation(*program, "%y")).line, 42U);
    }

    void eachPieceOfASplitFileHasItsOwnSymbols() {
        const auto piece = [](const std::string& work) {
            return test::tensorflow("func.func @main(%a: !r) { WRITE %a call @g() : () -> () "
                                    "return }\r\nfunc.func @g() { " +
                                    work + " return }\r\n");
        };
        const test::Solved solved(piece("") + "// -----\r\n" + piece("PRINT") + "// -----");
        COMPARE_TEXT(solved.fact("main/#1"), "func.call");
        COMPARE_TEXT(solved.fact("main.2/#1"), "func.call #0");
        QCOMPARE(solved.program->line(findOperation(*solved.program, "g.2/#0")), 5U);
    }

    void bytecodeReadsAsItsText() {
        const std::string bytecode =
            test::runTool("mlir-opt", {"--allow-unregistered-dialect", "--emit-bytecode"},
                          test::tensorflow("func.func @f(%a: !r) { READ %a WRITE %a return }"));
        if (bytecode.empty()) {
            QSKIP("mlir-opt is not installed");
        }
        COMPARE_TEXT(orderOf(test::Solved(bytecode)), "1<0");
    }

    void badInputIsPlaced_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("a name that nothing defines, in unknown syntax")
            << "func.func @f(%x: i32) {\n  %y = my.add %x, %z : i32\n}"
            << "f:2:19: error: use of undeclared SSA value name";
        QTest::newRow("a fault after unknown syntax")
            << "func.func @f(%x: i32) {\n  %y = my.neg %x\n  %z = arith.addi %y, %x : i64\n}"
            << "f:3:23: error: use of value '%x' expects different type than prior uses: 'i64' vs "
               "'i32'";
        QTest::newRow("in a later piece")
            << "func.func private @f()\n// -----\nfunc.func @g() {\n  return %z : i32\n}"
            << "f:4:10: error: use of undeclared SSA value name";
        QTest::newRow("wrapping nothing")
            << "func.func @f() { tf_executor.island wraps }"
            << "f:1:43: error: custom op 'tf_executor.island' expected a generic operation";
        QTest::newRow("too deep") << "#a = " + QString(100'000, '[')
                                  << "f:1:1006: error: brackets nest more than 1000 deep";
    }
    void badInputIsPlaced() {
        QFETCH(QString, text);
        QTEST(test::errorOf(text.toStdString()), "message");
    }

    void aMissingReaderNamesItsPackage() {
        try {
            Plugin{"fixscope-absent.so", "entry", "Absent IR", "libabsent-dev"}.load();
            QFAIL("it was loaded");
        } catch (const InputError& error) {
            QVERIFY(QString(error.what()).contains("Absent IR; install libabsent-dev"));
        }
    }

private:
    static std::unique_ptr<Program> read(const std::string& text) {
        return readProgram({test::tensorflow(text), {}, {}});
    }
    static std::string listing(const Program& program, FunctionId function) {
        std::string text;
        for (const OperationId operation : program.functions[function].operations) {
            text += program.text(operation, Verbosity::Brief) + '\n';
        }
        return text;
    }
};

FIXSCOPE_TEST(MlirReaderTest)
#include "mlir_reader_test.moc"
