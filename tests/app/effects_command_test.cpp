#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

using namespace fixscope;

class EffectsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void listsBothDirectionsAndSinks() {
        const test::Exit exit = test::runFixscope({"effects", "-", "--format", "tsv"}, module());
        QCOMPARE(exit.output, "f\t#0\ttf.ReadVariableOp\tread %a\t\t#3\t\n"
                              "f\t#3\ttf_device.launch\twrite %a\t#0\t\tsink\n"
                              "f\t#1\ttf.AssignVariableOp\twrite %a\t\t\tsink\n");
    }

    void answersWhyBefore() {
        const test::Exit exit = test::runFixscope({"why", "-", "%old", "--before", "#1"}, module());
        QCOMPARE(exit.output,
                 "%old must run before AssignVariableOp#1, because of their effects.\n\n"
                 "#0 %old = ReadVariableOp %a\n"
                 "  ↓ write after read of %a\n"
                 "#3 launch AssignVariableOp %a\n"
                 "  ↓ runs inside launch#3\n"
                 "#1 AssignVariableOp %a\n");
        QCOMPARE(test::runFixscope({"why", "-", "%a", "--before", "#1"}, module()).status, 2);
    }

private:
    static QByteArray module() {
        return QByteArray::fromStdString(test::tensorflow(R"(func.func @f(%a: !r) {
            %old = READ %a
            "tf_device.launch"() ({ WRITE %a tf_device.return }) : () -> ()
            return
        })"));
    }
};

FIXSCOPE_TEST(EffectsCommandTest)
#include "effects_command_test.moc"
