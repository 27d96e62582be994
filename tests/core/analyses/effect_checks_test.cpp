#include "core/analyses/tensorflow/checks.h"
#include "core/analyses/tensorflow/serialisation.h"
#include "core/results/summary.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

using namespace fixscope;

class EffectChecksTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void theCostliestComesFirst() {
        COMPARE_TEXT(findings("PRINT READ %a READ %b WRITE %b PRINT READ %a READ %b"),
                     "#4 14 tf.PrintV2 has unknown effects, so it waits for 4 operations and holds "
                     "up 2\n#0 4 tf.PrintV2 has unknown effects, so it waits for 0 operations and "
                     "holds up 4\n");
    }

    void anIslandPassesTheBlameInwards() {
        COMPARE_TEXT(
            findings(R"(%u = OPAQUE tf_executor.graph {
                                   %x, %read = tf_executor.island wraps READ %a
                                   tf_executor.island(%read) wraps WRITE %u
                                 })"),
            "#4 1 tf.AssignVariableOp uses a resource that could be any, so it waits for 1 "
            "operation and holds up 0\n");
    }

    void aGraphMustOrderConflictingEffects() {
        const auto graph = [](const std::string& edge) {
            return findings("tf_executor.graph { %one = tf_executor.island wraps WRITE %a "
                            "%between = tf_executor.island(%one) wraps WRITE %b "
                            "%two = tf_executor.island" +
                            edge + " wraps WRITE %a }");
        };
        COMPARE_TEXT(graph(""), "#8 1 `%two` (tf.AssignVariableOp) may run before or after `%one` "
                                "(tf.AssignVariableOp), though their effects on %a conflict\n");
        COMPARE_TEXT(graph("(%one)"), "");
        COMPARE_TEXT(graph("(%between)"), "");
    }

    void anUnknownEffectProvesNoRaceAndHidesNone() {
        const auto graph = [](const std::string& last) {
            return findings("tf_executor.graph { %one = tf_executor.island wraps WRITE %a %log = "
                            "tf_executor.island wraps PRINT %two = tf_executor.island wraps " +
                            last + '}');
        };
        COMPARE_TEXT(graph("WRITE %b"), "");
        QVERIFY(graph("WRITE %a").find("or after `%one`") != std::string::npos);
        QVERIFY(graph("PRINT").find("or after `%log`") != std::string::npos);
    }

    void branchesOfASwitchDoNotRace() {
        const auto graph = [](const std::string& second) {
            return findings(R"(%p = "tf.Const"() : () -> tensor<i1>
            tf_executor.graph {
              %no, %yes, %c = tf_executor.Switch %a, %p : !r
              %x, %first = tf_executor.island wraps "tf.Identity"(%no) : (!r) -> !r
              %y, %second = tf_executor.island wraps "tf.Identity"()" +
                            second + R"() : (!r) -> !r
              %one = tf_executor.island(%first) wraps WRITE %b
              %two = tf_executor.island(%second) wraps WRITE %b
            })");
        };
        QVERIFY(graph("%yes").find("may run") == std::string::npos);
        QVERIFY(graph("%no").find("may run") != std::string::npos);
    }

    void aWriteInOneBranchHidesNoRaceFromTheOther() {
        QVERIFY(findings(R"(%p = "tf.Const"() : () -> tensor<i1>
            tf_executor.graph {
              %always = tf_executor.island wraps WRITE %b
              %no, %yes, %c = tf_executor.Switch %a, %p : !r
              %x, %first = tf_executor.island wraps "tf.Identity"(%no) : (!r) -> !r
              %y, %second = tf_executor.island wraps "tf.Identity"(%yes) : (!r) -> !r
              %one = tf_executor.island(%first, %always) wraps WRITE %b
              %two = tf_executor.island(%second) wraps WRITE %b
            })")
                    .find("`%two` (tf.AssignVariableOp) may run before or after `%always`") !=
                std::string::npos);
    }

    void theSummaryNamesWhatSerialisesTheMost() {
        const test::Solved solved(test::tensorflow("func.func @f(%a: !r, %b: !r) { WRITE %a WRITE "
                                                   "%b READ %b READ %b WRITE %b READ %a return }"));
        Summary summary;
        side_effects::summarise(solved.history, summary);
        COMPARE_TEXT(summary.headline, "`%b` serialises the most.");
        QCOMPARE(summary.figures.front().value, 3U);
        QCOMPARE(summary.tables.front().rows.size(), 2U);
    }

    void aBarrierThatHoldsNothingUpIsLeftAlone() { COMPARE_TEXT(findings("PRINT SEND k"), ""); }

private:
    static std::string findings(const std::string& body) {
        const test::Solved solved(
            test::tensorflow("func.func @f(%a: !r, %b: !r) { " + body + " return }"));
        std::string text;
        for (const Finding& finding : effectCheck.find(solved.history)) {
            text += solved.program->id(finding.operation) + ' ' + std::to_string(finding.weight) +
                    ' ' + finding.message + '\n';
        }
        return text;
    }
};

FIXSCOPE_TEST(EffectChecksTest)
#include "effect_checks_test.moc"
