#include "core/analyses/tensorflow/checks.h"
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
                                   tf_executor.island wraps READ %a
                                   tf_executor.island wraps WRITE %u
                                 })"),
            "#4 1 tf.AssignVariableOp uses a resource that could be any, so it waits for 1 "
            "operation and holds up 0\n");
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
