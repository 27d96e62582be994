#include "core/analyses/registry.h"
#include "core/debug/narrator.h"
#include "core/formats/formats.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

namespace fixscope::tainted {
extern const AnalysisInfo info;
}

using namespace fixscope;

/// The analysis that docs/architecture.md teaches with.
class TaintedTest : public QObject {
    Q_OBJECT

private slots:
    void thePageShowsTheCodeThatIsCompiled() {
        const std::string code = readFile(test::projectFile("tests/core/analyses/tainted.cpp"));
        const std::string page = readFile(test::projectFile("docs/architecture.md"));
        QVERIFY(page.find("```cpp\n" + code + "```") != std::string::npos);
    }

    void taintGoesRoundALoop() {
        const auto program = readProgram({"@main(n: int) { one: int = const 1; x: int = id one;"
                                          ".loop: y: int = add x one; z: int = add one one;"
                                          "x: int = add y n; jmp .loop; }",
                                          {},
                                          {}});
        Solver solver({});
        const auto analysis = tainted::info.make(solver, {*program, {program->entryFunction()}});
        const Trace trace = std::move(solver).run(*analysis);
        QVERIFY(trace.converged);
        const History history(*program, trace);
        COMPARE_TEXT(test::factsAt(history, trace.end()), "main\tn\ttainted\t\n"
                                                          "main\tx@b1\tclean\t\n"
                                                          "main\tx@loop#in\ttainted\tx@loop\n"
                                                          "main\ty\ttainted\tx@loop#in\n"
                                                          "main\tz\tclean\t\n"
                                                          "main\tx@loop\ttainted\tn\n");
        COMPARE_TEXT(Narrator(history).tell(history.nextChange(0)),
                     "x@loop reads n, which is tainted.");
    }
};

FIXSCOPE_TEST(TaintedTest)
#include "tainted_test.moc"
