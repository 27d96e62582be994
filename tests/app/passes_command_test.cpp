#include "tests/support/fixtures.h"
#include "tests/support/hlo_dump.h"
#include "tests/support/hlo_programs.h"
#include "tests/support/suite.h"

using namespace fixscope;

class PassesCommandTest : public QObject {
    Q_OBJECT

private slots:
    void listsPassesAndBuffers() {
        const test::Exit exit = run("passes");
        QCOMPARE(exit.status, 0);
        QVERIFY(exit.output.simplified().contains("3 +1 -1 ~1 clean / algsimp"));
        QVERIFY(exit.output.simplified().contains("1 KiB temporary %copy"));
        QCOMPARE(exit.errors, "");
    }

    void tellsTheStoryOfAnInstruction() {
        QVERIFY(run("passes", {"%waste"}).output.contains("removed by dce in clean"));
        QCOMPARE(run("passes", {"nobody"}).status, 2);
    }

    void namesTheFlagThatDumpsPasses() {
        const test::HloDump dump(false);
        QVERIFY(test::runFixscope({"passes", dump.path().c_str()}).errors.contains("pass_re"));
    }

    void solveReadsTheMainModule() {
        const test::Exit exit = run("solve", {"--format", "tsv"});
        QVERIFY(exit.output.contains("main\twaste{}\tdead"));
        QVERIFY(exit.errors.contains("jit_f.1234.before_optimizations.txt"));
    }

    void lintChecksTheFirstAndLastSnapshots() {
        const test::Exit exit = run("lint", {"--format", "tsv"});
        QCOMPARE(exit.status, 1);
        QCOMPARE(exit.output.count("\twaste\tdead-instruction"), 1);
        const test::HloDump dump(false);
        const std::string scan = test::scanGradient();
        dump.write("module_0009.jit_step.before_optimizations.txt",
                   QByteArray(scan.c_str()).replace(", is_scheduled=true", ""));
        dump.write("module_0009.jit_step.cpu_after_optimizations.txt", scan.c_str());
        const QString found =
            test::runFixscope({"lint", dump.path().c_str(), "--format", "tsv"}).output;
        QCOMPARE(found.count("recomputable-residuals"), 1);
        QVERIFY(found.section('\n', 0, 0).contains("recomputable-residuals"));
    }

private:
    test::Exit run(const QString& command, const QStringList& rest = {}) const {
        return test::runFixscope(QStringList{command, m_dump.path().c_str()} + rest);
    }

    test::HloDump m_dump;
};

FIXSCOPE_TEST(PassesCommandTest)
#include "passes_command_test.moc"
