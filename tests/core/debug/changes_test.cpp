#include "core/ir/lookup.h"
#include "core/ir/matching.h"
#include "core/open/open.h"
#include "core/run/changes.h"
#include "tests/support/fixtures.h"
#include "tests/support/hlo_dump.h"
#include "tests/support/hlo_programs.h"
#include "tests/support/suite.h"

using namespace fixscope;

class ChangesTest : public QObject {
    Q_OBJECT

private slots:
    void namesAndLineNumbersDoNotCount() {
        QString renamed = QString::fromStdString(test::scanGradient());
        renamed.replace("weights", "exp.77")
            .replace("logits", "mixed.1")
            .replace("ENTRY main", "ENTRY main.9")
            .replace("line=", "line=1");
        QVERIFY(between(test::scanGradient(), renamed.toStdString()).empty());
    }

    void oneNameMayBeTwoThings() {
        const test::Solved earlier("ENTRY e { x = f32[2] parameter(0)  a = f32[2] sine(x)  b = "
                                   "f32[2] cosine(x)  ROOT r = f32[2] subtract(a, b) }");
        const test::Solved later("ENTRY e { x = f32[2] parameter(0)  a = f32[2] cosine(x)  b = "
                                 "f32[2] sine(x)  ROOT r = f32[2] subtract(a, b) }");
        const Matching matching(*earlier.program, *later.program);
        COMPARE_TEXT(later.program->id(matching.inLater[findOperation(*earlier.program, "a")]),
                     "b");
        QCOMPARE(matching.changed, std::vector{findOperation(*later.program, "r")});
    }

    void aLayoutOrAReducerIsAChange() {
        const auto module = [](const std::string& layout, const std::string& reducer) {
            return "f { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] " + reducer +
                   "(a, b) }\n"
                   "ENTRY e { x = f32[2,3]{1,0} parameter(0)  y = f32[2,3]" +
                   layout +
                   " sine(x)"
                   "  ROOT r = f32[] reduce(y, f32[] constant(0)), to_apply=f }";
        };
        const test::Solved earlier(module("{1,0}", "add"));
        const test::Solved later(module("{0,1}", "maximum"));
        const Both<OperationId> sine{findOperation(*earlier.program, "y"),
                                     findOperation(*later.program, "y")};
        QCOMPARE(Matching(*earlier.program, *later.program).changed,
                 (std::vector{sine.right, findOperation(*later.program, "r")}));
        COMPARE_TEXT(differenceText({earlier.program.get(), later.program.get()}, sine),
                     "Layout {1,0} → {0,1}");
    }

    void leadsWithThePeakAndTellsWhereItWent() {
        const Changes changes = between(test::scanGradient(), test::scanGradient(true));
        COMPARE_TEXT(changes.figures.front().title, "Peak");
        COMPARE_TEXT(changes.figures.front().text(), "47.0 MiB → 15.0 MiB");
        COMPARE_TEXT(changes.figures.front().deltaText(), "−32.0 MiB, −68%");
        COMPARE_TEXT(changes.breakdowns.front().scopes.front().title, "attention");
        QCOMPARE(changes.findings.left.size(), 1U);
        COMPARE_TEXT(changes.findings.left.front().kind, "recomputable-residuals");
        QVERIFY(changes.findings.right.empty());
        QCOMPARE(std::ranges::max(changes.curves.left), changes.figures.front().values.left);
    }

    void theCommandComparesTwoDumps() {
        const test::HloDump before(false);
        const test::HloDump after(false);
        for (const char* stage : {"before_optimizations", "cpu_after_optimizations"}) {
            const QString name = QString("module_0009.jit_step.%1.txt").arg(stage);
            before.write(name, test::scanGradient().c_str());
            after.write(name, test::scanGradient(true).c_str());
        }
        const test::Exit exit =
            test::runFixscope({"compare", before.path().c_str(), after.path().c_str()});
        QCOMPARE(exit.status, 1);
        QVERIFY2(exit.output.section('\n', 1, 1).contains("47.0 MiB → 15.0 MiB"),
                 qPrintable(exit.output));
        QVERIFY(!exit.output.contains("absent"));
        QCOMPARE(
            test::runFixscope({"compare", before.path().c_str(), before.path().c_str()}).status, 0);
    }

private:
    static Changes between(const std::string& earlier, const std::string& later) {
        return findChanges({openInput({earlier, {}, {}}, {}).runs.front(),
                            openInput({later, {}, {}}, {}).runs.front()});
    }
};

FIXSCOPE_TEST(ChangesTest)
#include "changes_test.moc"
