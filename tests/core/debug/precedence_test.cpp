#include "core/debug/precedence.h"
#include "core/ir/lookup.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

using namespace fixscope;

class PrecedenceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void onlyEdgesOrderTheIslandsOfAGraph() {
        const test::Solved solved(test::tensorflow(R"(
            func.func @f(%a: !r, %b: !r) {
              tf_executor.graph {
                %one = tf_executor.island wraps WRITE %a
                %two = tf_executor.island wraps WRITE %a
                %three = tf_executor.island(%one) wraps WRITE %b
              }
              return
            })"));
        const auto verdict = [&](const char* first, const char* second) {
            return explainPrecedence(OrderGraph(solved.history, solved.trace.end()),
                                     findOperation(*solved.program, first),
                                     findOperation(*solved.program, second))
                .verdict;
        };
        QCOMPARE(verdict("%one", "%two"), Precedence::Verdict::Unenforced);
        QCOMPARE(verdict("%one", "%three"), Precedence::Verdict::Ordered);
        QCOMPARE(verdict("%three", "%one"), Precedence::Verdict::Reversed);
        QCOMPARE(verdict("%two", "%three"), Precedence::Verdict::Unordered);
    }

    void answers_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("answer");
        QTest::newRow("a chain of effects") << "%old" << "%new"
                                            << "%old must run before %new, because of their "
                                               "effects. #0; #2 write after read of %a; "
                                               "#7 read after write of %a; #3 runs inside %choice;";
        QTest::newRow("the other way") << "#2" << "%old"
                                       << "It is the other way round: %old must run before "
                                          "AssignVariableOp#2. #0; #2 write after read of %a;";
        QTest::newRow("data used in a region")
            << "%other" << "%choice"
            << "%other must run before %choice, though their effects alone would not order them. "
               "#1; #7 takes a result of %other;";
        QTest::newRow("nothing")
            << "%old" << "%other"
            << "Nothing orders %old and %other: they may run in either order, or at once.";
        QTest::newRow("inside") << "%choice" << "%new"
                                << "%new runs inside %choice, neither before nor after it.";
        QTest::newRow("two branches") << "%new" << "%negated"
                                      << "%new and %negated are in different regions of %choice, "
                                         "which decides when each of them runs.";
    }
    void answers() {
        const test::Solved solved(test::tensorflow(R"(
            func.func @f(%a: !r, %b: !r) {
              %old = READ %a
              %other = READ %b
              WRITE %a
              %choice = "tf.IfRegion"() ({
                %new = READ %a
                "tf.Yield"(%new) : (!t) -> ()
              }, {
                %negated = "tf.Neg"(%other) : (!t) -> !t
                "tf.Yield"(%negated) : (!t) -> ()
              }) : () -> !t
              return
            })"));
        QFETCH(QString, first);
        QFETCH(QString, second);
        const Program& program = *solved.program;
        const Precedence answer = explainPrecedence(OrderGraph(solved.history, solved.trace.end()),
                                                    findOperation(program, first.toStdString()),
                                                    findOperation(program, second.toStdString()));
        std::string told = answer.summary;
        for (const auto& [operation, reason] : answer.path) {
            told += ' ' + program.id(operation) + (reason.empty() ? "" : " ") + reason + ';';
        }
        QTEST(QString::fromStdString(told), "answer");
    }
};

FIXSCOPE_TEST(PrecedenceTest)
#include "precedence_test.moc"
