#include "core/analyses/classic/interval_checks.h"
#include "core/ir/lookup.h"
#include "tests/support/plugins.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

using namespace fixscope;

class MlirBlocksTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void regionsBecomeBlocks() {
        const test::Solved solved(R"(func.func @f(%n: index, %c: i1) -> i32 {
              %zero = arith.constant 0 : index
              %five = arith.constant 5 : i32
              %r:2 = scf.for %i = %zero to %n step %n iter_args(%a = %five, %b = %five) -> (i32, i32) {
                %t = scf.if %c -> i32 {
                  %x = arith.addi %a, %b : i32
                  scf.yield %x : i32
                } else {
                  %x = arith.subi %a, %a : i32
                  scf.yield %x : i32
                }
                scf.yield %a, %t : i32, i32
              }
              return %r#0 : i32
            })");
        COMPARE_TEXT(listing(*solved.program), R"(@f
%n = parameter
%c = parameter
^bb0:
%zero = arith.constant 0
%five = arith.constant 5
scf.for %i = %zero to %n step %n iter_args(%a = %five, %b = %five)
^for4.body:
%i = argument %zero, %n, %n
%a = φ %five ^bb0, %a ^if5.end
%b = φ %five ^bb0, %t ^if5.end
scf.if %c
^if5.then:
%x = arith.addi %a, %b
scf.yield %x
^if5.else:
%x.2 = arith.subi %a, %a
scf.yield %x.2
^if5.end:
%t = φ %x ^if5.then, %x.2 ^if5.else
scf.yield %a, %t
^for4.end:
%r#0 = φ %five ^bb0, %a ^if5.end
%r#1 = φ %five ^bb0, %t ^if5.end
return %r#0
)");
        COMPARE_TEXT(solved.fact("%r#0"), "constant 5");
        COMPARE_TEXT(solved.fact("%r#1"), "varying");
        COMPARE_TEXT(solved.fact("%x.2"), "constant 0");
    }

    void folds_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("fact");
        const auto add = [](const char* name, const char* code, const char* fact) {
            QTest::newRow(name) << code << fact;
        };
        add("a second result", "%low, %r = arith.mului_extended %big, %big : i32", "constant 1");
        add("a constant on the left", "%r = arith.muli %zero, %n : i32", "constant 0");
        add("a sum undone", "%s = arith.addi %n, %big : i32\n%r = arith.subi %s, %n : i32",
            "constant 65536");
        add("a constant sum undone",
            "%k = arith.addi %big, %big : i32\n%s = arith.addi %k, %big : i32\n%r = arith.subi %s, "
            "%big : i32",
            "constant 131072");
        add("the llvm dialect",
            "%k = llvm.mlir.constant(-7 : i64) : i32\n%r = llvm.srem %k, %big : i32",
            "constant -7");
        add("its comparisons",
            "%k = llvm.sub %zero, %big : i32\n%r = llvm.icmp \"ugt\" %k, %big : i32",
            "constant true");
        add("a float", "%h = arith.constant 0.1 : f32\n%r = arith.negf %h : f32", "constant -0.1");
        add("a vector", "%r = vector.broadcast %big : i32 to vector<2xi32>",
            "constant {65536, 65536}");
        add("an affine map",
            "%i = arith.constant 3 : index\n%r = affine.apply affine_map<(d) -> (d * 2 + 1)>(%i)",
            "constant 7");
        add("a shape", "%i = arith.constant 0 : index\n%r = memref.dim %m, %i : memref<4xi32>",
            "constant 4");
        add("a call", "%r = call @twice(%big) : (i32) -> i32", "constant 131072");
        add("a division by zero", "%r = arith.divsi %big, %zero : i32", "varying");
        add("poison", "%r = ub.poison : i32", "varying");
        add("a load", "%r = affine.load %m[0] : memref<4xi32>", "varying");
        add("a switch",
            "cf.switch %zero : i32, [default: ^a(%n : i32), 0: ^b]\n^b: cf.br ^a(%big : "
            "i32)\n^a(%r: i32):",
            "constant 65536");
        add("one target twice",
            "cf.cond_br %c, ^a(%big : i32), ^a(%zero : i32)\n^a(%r: i32):", "varying");
        add("a loop that is not understood", "%r = my.loop %i = %big {\n my.yield %big : i32\n}",
            "varying");
        add("an operation that is not valid", R"(%r = "arith.addi"(%big) : (i32) -> i32)",
            "varying");
    }
    void folds() {
        QFETCH(QString, code);
        const test::Solved solved(R"(func.func private @twice(%x: i32) -> i32 {
              %y = arith.addi %x, %x : i32
              return %y : i32
            }
            func.func @f(%n: i32, %c: i1, %m: memref<4xi32>) {
              %zero = arith.constant 0 : i32
              %big = arith.constant 65536 : i32
            )" + code.toStdString() +
                                  "\nreturn\n}");
        QTEST(QString::fromStdString(solved.fact("%r")), "fact");
    }

    void aFunctionThatEscapesMayBeCalledWithAnything() {
        const test::Solved solved(R"(func.func private @g(%x: i32) { return }
            func.func @f() {
              %one = arith.constant 1 : i32
              call @g(%one) : (i32) -> ()
              my.spawn @g
              return
            })");
        COMPARE_TEXT(solved.fact("%x"), "varying");
    }

    void intervalsKnowLoopCounters() {
        const test::Solved solved(R"(func.func @f() {
              %zero = arith.constant 0 : index
              %ten = arith.constant 10 : index
              scf.for %i = %zero to %ten step %ten {
                %inside = arith.cmpi ult, %i, %ten : index
                %never = arith.cmpi sgt, %i, %ten : index
                affine.for %j = 2 to 6 {
                  %q = arith.divui %j, %zero : index
                  %fine = arith.divui %j, %i : index
                }
              }
              return
            })",
                                  {.analysis = "intervals"});
        QVERIFY2(solved.facts().find("%i=[0,9] %inside=[1,1] %j=[2,5] %never=[0,0]") !=
                     std::string::npos,
                 solved.facts().c_str());
        const std::vector<Finding> findings = intervals::divisionCheck.find(solved.history);
        QCOMPARE(findings.size(), 1U);
        COMPARE_TEXT(solved.program->id(findings.front().operation), "%q");
    }

    void whatARegionOfUnknownFlowReadsStaysLive() {
        const test::Solved solved(R"(func.func @f(%in: memref<4xf32>, %scale: f32, %unused: f32) {
              linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%in : memref<4xf32>) {
              ^bb0(%x: f32):
                %y = arith.mulf %x, %scale : f32
                linalg.yield %y : f32
              }
              return
            })",
                                  {.analysis = "live-variables"});
        QVERIFY2(solved.facts().find("^generic2.body\tout\t%in %scale\n") != std::string::npos,
                 solved.facts().c_str());
    }

    void unknownSyntaxKeepsItsValuesAndBranches() {
        const test::Solved solved(R"(module {
              gpu.module @kernels {}
              k.func private @helper(%unused: i32)
              k.func public @run(%p: !k.ptr<f32> {k.aligned = 16 : i32}, %n: i32) attributes {k.flag} {
                %id = k.program_id x : i32
                %four = arith.constant 4 : i32
                %start = arith.muli %id, %four : i32
                %pair:2 = k.split %start < %n
                    by [%four] {mode = "wide"} : i32 -> (i16, !k.rest)
                %sum = k.fold %acc = %four : i32 {
                  %next = arith.addi %acc, %n : i32
                  yield %next
                } finally (%last: i64) {
                  %wide = arith.addi %last, %last : i64
                  k.yield
                }
                k.branch %pair#0, ^done(%sum : i32), ^again
              ^again:
                k.jump ^done(%four : i32)
              ^done(%result: i32):
                k.return %result : i32
              }
            })",
                                  {.analysis = "live-variables"});
        const Program& program = *solved.program;
        const auto operandsOf = [&](const char* name) {
            std::string names;
            for (const OperationId operand : program.operands(findOperation(program, name))) {
                names += program.name(operand) + ' ';
            }
            return names;
        };
        COMPARE_TEXT(operandsOf("%start"), "%id %four ");
        COMPARE_TEXT(operandsOf("%pair#0"), "%start %n %four ");
        COMPARE_TEXT(operandsOf("%next"), "%acc %n ");
        // The first of these is told by its use, and the others by the text.
        COMPARE_TEXT(program.caption(findOperation(program, "%id")), "i32");
        COMPARE_TEXT(program.caption(findOperation(program, "%pair#1")), "!k.rest");
        COMPARE_TEXT(program.caption(findOperation(program, "%p")), "!k.ptr<f32>");
        COMPARE_TEXT(program.caption(findOperation(program, "%sum")), "");
        QCOMPARE(program.line(findOperation(program, "%last")), 13U);
        QCOMPARE(program.operations[findOperation(program, "%id")].kind, OperationKind::Opaque);
        QVERIFY2(solved.facts().find("run\t^again\tin\t%four\n") != std::string::npos,
                 solved.facts().c_str());
    }

    void aValueOfUnknownSyntaxMayBeUsedBeforeItsLine() {
        const test::Solved solved(R"(hw.module @counter(in %clock : !seq.clock, out count : i8) {
              %one = arith.constant 1 : i8
              %next = arith.addi %state, %one : i8
              %state = seq.compreg %next, %clock : i8
              hw.output %state : i8
            })");
        COMPARE_TEXT(solved.fact("counter/%next"), "varying");
    }

    void sideEffectsStillAppliesToAnyDialect() {
        const test::SharedRun run = test::runOn(R"(func.func @f(%m: memref<i8>, %x: i8) {
              memref.store %x, %m[] : memref<i8>
              %y = index.constant 1
              memref.store %x, %m[] : memref<i8>
              return
            })",
                                                {.analysis = "side-effects"});
        QVERIFY(test::factsAt(run->history, run->trace.end())
                    .find("#1\tindex.constant\t\nf\t#2\tmemref.store\t#0\n") != std::string::npos);
    }

    void bytecodeKeepsItsDialects() {
        const std::string bytecode =
            test::runTool("mlir-opt", {"--emit-bytecode"},
                          "func.func @f() -> i8 { %a = arith.constant 3 : i8 %b = arith.muli %a, "
                          "%a : i8 return %b : i8 }");
        if (bytecode.empty()) {
            QSKIP("mlir-opt is not installed");
        }
        COMPARE_TEXT(test::Solved(bytecode).fact("%0"), "constant 9");
        QVERIFY(
            test::errorOf(bytecode.substr(0, bytecode.size() / 2)).contains("convert it to text"));
    }

private:
    static std::string listing(const Program& program) {
        std::string text;
        for (const OperationId operation : program.operations.ids()) {
            text += program.text(operation, Verbosity::Brief) + '\n';
        }
        return text;
    }
};

FIXSCOPE_TEST(MlirBlocksTest)
#include "mlir_blocks_test.moc"
