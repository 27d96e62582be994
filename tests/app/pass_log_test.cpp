#include "tests/support/pass_logs.h"
#include "tests/support/plugins.h"
#include "tests/support/suite.h"

using namespace fixscope;

class PassLogTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        SKIP_WITHOUT_PLUGIN("llvm")
        SKIP_WITHOUT_PLUGIN("mlir")
    }

    void listsThePassesOnEachFunction() {
        QCOMPARE(run({"passes", "-"}, test::llvmPassLog),
                 "main instructions added removed changed pass 6 start 3 -3 ~1 SROAPass 3 +1 -1 ~1 "
                 "SCCPPass other instructions added removed changed pass 1 start");
    }

    void saysWhichPassChangedAFact() {
        QCOMPARE(run({"passes", "-", "%n"}, test::llvmPassLog),
                 "main %n: there from the start %n: varying from the start %n: constant 5 after "
                 "SROAPass %n: operands changed by SROAPass %n: removed by SCCPPass, or by a loop "
                 "pass before it (LICMPass)");
    }

    void opensTheDumpThatIsChosen() {
        QVERIFY(run({"solve", "-", "--format", "tsv"}, test::llvmPassLog)
                    .contains("%second constant 2"));
        QVERIFY(run({"solve", "-", "--format", "tsv", "--prepare", "sroa"}, test::llvmPassLog)
                    .contains("%n constant 5"));
        QVERIFY(run({"solve", "-", "--format", "tsv", "--prepare", "other:1"}, test::llvmPassLog)
                    .contains("%x varying"));
        QVERIFY(run({"solve", "-", "--prepare", "main:4"}, test::llvmPassLog)
                    .contains("none of the 3 passes"));
    }

    void readsTheLogOfMlir() {
        constexpr std::string_view log = R"(// -----// IR Dump After CSE (cse) //----- //
#twice = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #twice(%arg0)
    return %0 : index
  }
}

// -----// IR Dump After Mine (mine) ('func.func' operation: @f) //----- //
func.func @f(%arg0: index) -> index {
  %c4 = arith.constant 4 : index
  %0 = affine.apply affine_map<(d0) -> (d0 * 2)>(%c4)
  return %0 : index
}
)";
        QVERIFY2(run({"passes", "-", "%0"}, log).contains("%0: constant 8 after Mine (mine)"),
                 qPrintable(run({"passes", "-", "%0"}, log)));
    }

    void aFunctionOpensWithoutItsModule() {
        const test::Solved solved(R"(define linkonce_odr i1 @f(ptr %p) #3 comdat !dbg !7 {
  %a = getelementptr inbounds %class.Missing, ptr @object, i32 0, i32 5, !dbg !8
  %b = getelementptr inbounds %class.Missing, ptr @object, i32 1, i32 4
  %same = icmp eq ptr %a, %b
  %k = add i32 1, 2
  call void @g(i32 %k)
  ret i1 %same
})");
        COMPARE_TEXT(solved.fact("%k"), "constant 3");
        COMPARE_TEXT(solved.fact("%same"), "varying");
        QCOMPARE(solved.program->notes.size(), 1U);
        QVERIFY(
            test::errorOf("source_filename = \"a\"\ndefine void @f() { call void @g() ret void }")
                .contains("undefined"));
    }

private:
    static QString run(const QStringList& arguments, std::string_view log) {
        const test::Exit exit =
            test::runFixscope(arguments, QByteArray::fromStdString(std::string(log)));
        return (exit.output + exit.errors).simplified();
    }
};

FIXSCOPE_TEST(PassLogTest)
#include "pass_log_test.moc"
