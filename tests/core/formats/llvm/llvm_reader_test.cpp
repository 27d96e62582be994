#include "core/formats/formats.h"
#include "core/formats/llvm/read.h"
#include "core/ir/lookup.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "tests/support/plugins.h"
#include "tests/support/suite.h"

using namespace fixscope;

class LlvmReaderTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("llvm") }

    void recognisesOnlyLlvm() {
        for (const char* text : {"; c\r\ndefine void @f()", "%pair = type {}", "@g = global i8 0",
                                 "@\"a (b)\" = global", "target triple", "BC\xC0\xDE"}) {
            QVERIFY2(llvm::recognises(text), text);
        }
        for (const char* text :
             {"@main(n: int) {", "@main {\n x = const", "%1 = OpTypeVoid", ";"}) {
            QVERIFY2(!llvm::recognises(text), text);
        }
    }

    void saysWhenAFileMayBeNewerThanTheReader() {
        QVERIFY(test::errorOf("define void @f(ptr yetunheardof %p) { ret void }")
                    .contains("`yetunheardof` may be newer than the LLVM"));
        QVERIFY(test::errorOf("define void @f() { ret 1 }\n!0 = !{!\"clang version 99.1.0\"}")
                    .contains("the file is from LLVM 99"));
        QVERIFY(!test::errorOf("define void @f() { ret 1 }").contains("newer"));
    }

    void intervalsTrustWhatTheProgramPromises() {
        const test::Solved solved(R"(define void @f(ptr %p, i8 range(i8 1, 5) %few, i8 %any) {
   top:
     %digit = load i8, ptr %p, !range !0
     %wrapped = load i8, ptr %p, !range !1
     %sum = add nsw i8 %digit, 120
     %mayWrap = add i8 %digit, 120
     %less = sub nsw i8 %any, %few
     ret void
   }
   !0 = !{i8 0, i8 10}
   !1 = !{i8 100, i8 -100})",
                                  {.analysis = "intervals"});
        QVERIFY2(
            solved.facts().find("out\t%any=[-inf,+inf] %digit=[0,9] %few=[1,4] %less=[-inf,126] "
                                "%mayWrap=[-inf,+inf] %sum=[120,+inf] %wrapped=[-inf,+inf]\n") !=
                std::string::npos,
            solved.facts().c_str());
    }

    void upstreamTakesUndefForWhateverSuits() {
        const char* text = R"(define void @f(i1 %c) {
            top:
              br i1 %c, label %loop, label %end
            loop:
              %never = phi i8 [ undef, %top ], [ %next, %loop ]
              %next = add i8 %never, 1
              %more = icmp ne i8 %next, 0
              br i1 %more, label %loop, label %end
            end:
              %width = phi i8 [ undef, %top ], [ 32, %loop ]
              %chosen = select i1 %c, i8 poison, i8 7
              ret void
            })";
        const test::Solved upstream(text, {.rules = "upstream"});
        COMPARE_TEXT(upstream.fact("%width"), "constant 32");
        COMPARE_TEXT(upstream.fact("%chosen"), "constant 7");
        COMPARE_TEXT(upstream.fact("%next"), "varying");
        COMPARE_TEXT(test::Solved(text).fact("%width"), "varying");
    }

    void folds_data() {
        QTest::addColumn<QString>("instruction");
        QTest::addColumn<QString>("fact");
        const auto add = [](const char* instruction, const char* fact) {
            QTest::newRow(instruction) << instruction << fact;
        };
        add("add i8 127, 1", "constant -128");
        add("shl i128 1, 100", "constant 1267650600228229401496703205376");
        add("icmp ult i32 -1, 1", "constant false");
        add("fdiv float 1.0, 1.0e1", "constant 0.1");
        add("sitofp i32 3 to double", "constant 3.0");
        add("add <2 x i32> <i32 1, i32 2>, zeroinitializer", "constant {1, 2}");
        add("call i32 @llvm.smax.i32(i32 -4, i32 2)", "constant 2");
        add("load i8, ptr getelementptr (i8, ptr @text, i64 1)", "constant 98");
        add("call double @llvm.sqrt.f64(double 4.0)", "constant 2.0");
        add("call float @llvm.fabs.f32(float -4.0)", "constant 4.0");
        add("call double @llvm.floor.f64(double -0.5)", "constant -1.0");
        add("call double @llvm.maxnum.f64(double 1.0, double 2.5)", "constant 2.5");
        add("mul i32 %n, 0", "constant 0");
        add("or i32 -1, %n", "constant -1");
        add("lshr i32 0, %n", "constant 0");
        add("select i1 %c, i32 5, i32 5", "constant 5");
        add("select i1 true, i32 5, i32 %n", "constant 5");
        for (const char* varying :
             {"select i1 false, i32 5, i32 %n", "shl i32 %n, 0", "sdiv i32 1, 0", "shl i32 1, 32",
              "add i32 undef, 1", "freeze i32 poison", "load i8, ptr @changing",
              "load volatile i8, ptr @text", "load i8, ptr @replaceable",
              "call double @llvm.sin.f64(double 1.0)", "call afn double @llvm.sqrt.f64(double 2.0)",
              "call double @llvm.sqrt.f64(double -1.0)",
              "call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0)",
              "call double @llvm.minnum.f64(double 0.0, double -0.0)",
              "call range(i32 0, 4) i32 @llvm.abs.i32(i32 -9, i1 true)",
              "ptrtoint ptr @text to i64", "call i32 @f(i32 1, i1 true)"}) {
            add(varying, "varying");
        }
    }
    void folds() {
        QFETCH(QString, instruction);
        const test::Solved solved(R"(@text = constant [2 x i8] c"ab"
                                     @changing = global i8 1
                                     @replaceable = weak constant i8 1
                                     define i32 @f(i32 %n, i1 %c) { %r = )" +
                                  instruction.toStdString() + " ret i32 0 }");
        QTEST(QString::fromStdString(solved.fact("%r")), "fact");
    }

    /// Each instruction is folded with operands that keep its flag's promise, and that break it.
    void poisonIsNoConstant() {
        const auto fact = [](const std::string& instruction, const char* rules) {
            return test::Solved("define void @f() { %r = " + instruction + " ret void }",
                                {.rules = rules})
                .fact("%r");
        };
        for (const auto& [kept, broken] : std::vector<std::pair<std::string, std::string>>{
                 {"add nsw i8 -1, 1", "add nsw i8 127, 1"},
                 {"sub nuw i8 -128, 1", "sub nuw i8 0, 1"},
                 {"mul nsw i8 -64, 2", "mul nsw i8 64, 2"},
                 {"shl nuw i8 64, 1", "shl nuw i8 128, 1"},
                 {"trunc nsw i16 -1 to i8", "trunc nsw i16 255 to i8"},
                 {"udiv exact i8 8, 2", "udiv exact i8 7, 2"},
                 {"sdiv exact i8 -9, 3", "sdiv exact i8 -7, 3"},
                 {"ashr exact i8 4, 2", "ashr exact i8 4, 3"},
                 {"or disjoint i8 1, 2", "or disjoint i8 1, 3"},
                 {"zext nneg i8 1 to i16", "zext nneg i8 -1 to i16"},
                 {"fmul ninf double 1.0e300, 2.0", "fmul ninf double 1.0e300, 1.0e300"},
                 {"add nuw <2 x i8> <i8 1, i8 1>, <i8 1, i8 127>",
                  "add nuw <2 x i8> <i8 1, i8 1>, <i8 1, i8 -1>"}}) {
            QVERIFY2(fact(kept, "default").starts_with("constant"), kept.c_str());
            COMPARE_TEXT(broken + ": " + fact(broken, "default"), broken + ": varying");
            QVERIFY2(fact(broken, "upstream").starts_with("constant"), broken.c_str());
        }
    }

    void aDenormalThatMayBeFlushedIsNoConstant() {
        const auto fact = [](const std::string& mode) {
            return test::Solved(R"(define void @f() "denormal-fp-math"=")" + mode +
                                R"(" { %r = fpext float 0x3800000000000000 to double ret void })")
                .fact("%r");
        };
        COMPARE_TEXT(fact("ieee"), "constant 5.877471754111438e-39");
        COMPARE_TEXT(fact("preserve-sign"), "varying");
    }

    void followsEachKindOfTerminator() {
        const test::Solved solved(R"(
            declare i32 @g(i1)
            define void @f() personality ptr @g {
              switch i32 2, label %other [ i32 1, label %hit  i32 2, label %hit ]
            hit:
              %r = invoke i32 @g(i1 true) to label %on unwind label %caught
            on:
              indirectbr ptr blockaddress(@f, %twice), [label %other, label %twice]
            twice:
              br i1 false, label %last, label %last
            caught:
              %e = landingpad i32 cleanup
              unreachable
            other:
              ret void
            last:
              ret void
            })");
        COMPARE_TEXT(solved.fact("%other"), "unreached");
        COMPARE_TEXT(solved.fact("%caught"), "reached");
        COMPARE_TEXT(solved.fact("%last"), "reached");
        std::string labels;
        for (const EdgeId edge : solved.program->edges.ids()) {
            labels += solved.program->edgeLabel(edge) + ';';
        }
        COMPARE_TEXT(labels, "default;case 1, 2;returns;unwinds;;;;");
    }

    void keepsTheFilesNumbersAndLines() {
        const auto program = readProgram({"; a comment\r\n"
                                          "define i32 @f(i32 %0) {\r\n"
                                          "  %5 = tail call i32 @f(i32 %0)\r\n"
                                          "  switch i32 %5, label %9 [\r\n"
                                          "    i32 1, label %9\r\n"
                                          "  ]\r\n"
                                          "\r\n"
                                          "9: ; preds\r\n"
                                          "\t%\"a b\"=icmp slt i32 %5, 3\r\n"
                                          "  ret i32 %5\r\n"
                                          "}\r\n",
                                          {},
                                          {}});
        std::string listing;
        for (const OperationId operation : program->functions[FunctionId(0)].operations) {
            listing += std::to_string(program->line(operation)) + ' ' +
                       program->text(operation, Verbosity::Brief) + '\n';
        }
        COMPARE_TEXT(listing, "2 define @f\n2 %0 = parameter i32\n2 %1:\n3 %5 = call @f(%0)\n"
                              "4 switch %5, %9, 1, %9\n8 %9:\n9 %\"a b\" = icmp slt %5, 3\n"
                              "10 ret %5\n");
    }

    void promotesMemoryAndKeepsSourceLines() {
        const std::string text = R"(
            define i32 @main() #0 !dbg !4 {
              %1 = alloca i32
              call void @llvm.dbg.declare(metadata ptr %1, metadata !6, metadata !DIExpression()), !dbg !5
              store i32 6, ptr %1
              %2 = load i32, ptr %1
              %3 = mul i32 %2, 7, !dbg !5
              ret i32 %3
            }
            attributes #0 = { noinline optnone }
            !llvm.dbg.cu = !{!0}
            !llvm.module.flags = !{!2}
            !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
            !1 = !DIFile(filename: "a.c", directory: "/src", source: "int main")
            !2 = !{i32 2, !"Debug Info Version", i32 3}
            !4 = distinct !DISubprogram(name: "main", file: !1, unit: !0, spFlags: DISPFlagDefinition)
            !5 = !DILocation(line: 3, column: 14, scope: !4)
            !6 = !DILocalVariable(name: "x", scope: !4))";
        const test::Solved plain(text);
        COMPARE_TEXT(plain.fact("%3"), "varying");
        COMPARE_TEXT(plain.program->name(findOperation(*plain.program, "x")), "%x.1");
        QCOMPARE(plain.program->line(findOperation(*plain.program, "%3")), 7U);

        const auto promoted = readProgram({text, {}, {.prepare = "mem2reg"}});
        COMPARE_TEXT(test::Solved(promoted->compiled).fact("%1"), "constant 42");
        const SourcePosition source = promoted->source(findOperation(*promoted, "%1"));
        COMPARE_TEXT(source.file, "/src/a.c");
        QCOMPARE(source.line, 3U);
        QCOMPARE(source.column, 14U);
        COMPARE_TEXT(promoted->sourceText(source.file), "int main");
        QVERIFY_THROWS_EXCEPTION(InputError, readProgram({text, {}, {.prepare = "gvn"}}));
    }

    void theClassicAnalysesRun() {
        const auto facts = [](const char* analysis, const char* id) {
            return test::Solved(example(), {.analysis = analysis}).fact(id);
        };
        COMPARE_TEXT(facts("ccp", "%step"), "constant 8");
        COMPARE_TEXT(facts("live-variables", "%exit"), "in %sum; out");
        COMPARE_TEXT(facts("dominators", "%grow"),
                     "in %body %entry %header; out %body %entry %grow %header");
        QVERIFY(facts("available-expressions", "%body").find("icmp(slt,") != std::string::npos);
        QVERIFY(facts("intervals", "%body").find("%i") != std::string::npos);
    }

    void bitcodeReadsAsItsTextAndDamageIsRefused() {
        const std::string bitcode = test::runTool("llvm-as", {}, example());
        if (bitcode.empty()) {
            QSKIP("llvm-as is not installed");
        }
        COMPARE_TEXT(test::Solved(bitcode).facts(), test::Solved(example()).facts());
        QVERIFY_THROWS_EXCEPTION(InputError, test::Solved(bitcode.substr(0, 400)));
    }

    void badInputIsPlaced_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("syntax") << "define void @f() {\n  rot void\n}"
                                << "f:2:3: error: expected instruction opcode";
        QTest::newRow("use before definition")
            << "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n"
               "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}"
            << "f:3:3: error: the module is not valid: Instruction does not dominate all uses, at "
               "`%b = add i8 1, 1`";
        QTest::newRow("too deep") << "%t = type " + QString(100'000, '{')
                                  << "f:1:1011: error: brackets nest more than 1000 deep";
    }
    void badInputIsPlaced() {
        QFETCH(QString, text);
        QTEST(test::errorOf(text.toStdString()), "message");
    }

private:
    static std::string example() {
        return readFile(test::projectFile("resources/examples/dead-branch.ll"));
    }
};

FIXSCOPE_TEST(LlvmReaderTest)
#include "llvm_reader_test.moc"
