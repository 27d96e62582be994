#include "core/debug/comparison.h"
#include "core/debug/fact_table.h"
#include "core/debug/narrator.h"
#include "core/open/open.h"
#include "core/support/system/file.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

using namespace fixscope;

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void aRunAgreesWithItself() {
        for (const auto& run : test::runsOfEveryAnalysis()) {
            const auto again = openInput(*run->input, run->options).runs.front();
            const Comparison comparison(run->history, again->history);
            QVERIFY(comparison.differences().empty());
            QVERIFY(!comparison.parting());
            if (const std::string facts = test::factsAt(run->history, run->trace.end());
                !facts.empty()) {
                QVERIFY(compareWithTable(run->history, facts).mismatches.empty());
            }
        }
    }

    void ordersPartInTheirTasksAndNotInTheirFacts() {
        const auto lifo = solveAgain(*m_loop, {"ccp", "default", Order::parse("lifo")});
        const Comparison comparison(m_loop->history, lifo->history);
        QVERIFY(comparison.differences().empty());
        QCOMPARE(comparison.parting()->kind, Parting::Kind::Task);
        const Moment step = comparison.parting()->step;
        QVERIFY(m_loop->trace.anchorOf(step) != lifo->trace.anchorOf(step));
        for (Moment earlier = 1; earlier < step; ++earlier) {
            QVERIFY(m_loop->trace.anchorOf(earlier) == lifo->trace.anchorOf(earlier));
        }
    }

    void setsAreComparedByTheirMembers() {
        const auto liveIn = [](const std::string& body) {
            return test::runOn("@main(a: int, b: int, c: int) { .x: nop; .y: " + body + " }",
                               {"live-variables"});
        };
        const auto both = liveIn("print a b;");
        const auto swapped = liveIn("print b a;");
        const auto other = liveIn("print a c;");
        QVERIFY(Comparison(both->history, swapped->history).differences().empty());
        QCOMPARE(Comparison(both->history, other->history).differences().size(), 3U);
    }

    void numberedValuesAreFollowedThroughAnEdit() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const auto shader = [](const std::string& more) {
            return Input{"#version 450\nlayout(location = 0) out vec4 colour;\n"
                         "void main() {\nfloat a = 2.0;\n" +
                             more + "colour = vec4(a * 3.0);\n}\n",
                         "a.frag",
                         {}};
        };
        const auto productIn = [](const Run& run) {
            const auto all = run.program->operations.ids();
            return *std::ranges::find_if(all, [&](OperationId operation) {
                return run.program->mnemonic(operation) == "FMul";
            });
        };
        const Input edited = shader("colour.x = a + 1.0;\n");
        const auto before = openInput(shader(""), {}).runs.front();
        const auto after = openInput(edited, {}).runs.front();
        const std::string id = before->program->id(productIn(*before));
        QVERIFY(id != after->program->id(productIn(*after)));
        QCOMPARE(
            Pairing(before->history, after->history).counterpart(Side::Left, productIn(*before)),
            productIn(*after));

        const auto pinned =
            reopen(*solveAgain(*before, {.pins = {id + "=7.0"}}), edited).runs.front();
        QCOMPARE(pinned->trace.pinned.size(), 1U);
        QCOMPARE(pinned->trace.cells[pinned->trace.pinned[0]].anchor.operation, productIn(*pinned));
    }

    void aPinIsTheEarliestDifference() {
        const auto pinned = solveAgain(*m_loop, {.pins = {"k=varying"}});
        const Comparison comparison(m_loop->history, pinned->history);
        QCOMPARE(comparison.parting()->kind, Parting::Kind::Start);
        QStringList names = differing(comparison, *pinned);
        QCOMPARE(names.takeFirst(), "%k");
        names.sort();
        QCOMPARE(names, (QStringList{"%k1", "%k2", "%reset", "%same"}));
    }

    void twoVersionsArePairedByName() {
        QString edited = test::optimisticLoop;
        edited.replace("%twice = OpIAdd %int %two %two",
                       "%three = OpIAdd %int %two %one\n%twice = OpIAdd %int %three %three");
        const auto other = test::runOn(edited.toStdString());
        const Comparison comparison(m_loop->history, other->history);
        QCOMPARE(differing(comparison, *other), (QStringList{"%twice", "%three"}));
        QVERIFY(!comparison.differences().back().cells.left);
    }

    void thePhiRulesPartWhereADiscardedPhiComesBack() {
        const auto old =
            test::runOn(readFile(test::projectFile("resources/examples/endless-phi.hlo")),
                        {"dataflow", "phi-2018"});
        const auto fixed = solveAgain(*old, {"dataflow", "phi-2018-fixed"});
        const Comparison comparison(old->history, fixed->history);
        const Parting parting = comparison.parting().value();
        QCOMPARE(parting.kind, Parting::Kind::Result);
        COMPARE_TEXT(Narrator(old->history).name(parting.cells.left), "%held{}");
        COMPARE_TEXT(test::factsAt(old->history, parting.step - 1),
                     test::factsAt(fixed->history, parting.step - 1));
    }

    void aTableOfFactsGivesItsEarliestMismatchFirst() {
        const auto [rows, mismatches] =
            compareWithTable(m_loop->history, "main\t%gone\tvarying\t\r\n"
                                              "main\t%reset\treached\t\r\n"
                                              "\r\n"
                                              "%main\ttwice\tconstant\t5\r\n"
                                              "main\t%n\tconstant\t3\r\n"
                                              "main\t%k\tconstant");
        QCOMPARE(rows, 5U);
        std::vector<std::size_t> lines;
        std::ranges::transform(mismatches, std::back_inserter(lines), &Mismatch::line);
        QCOMPARE(lines, (std::vector<std::size_t>{5, 4, 2, 1}));
        COMPARE_TEXT(mismatches[1].ours, "constant 4");
        QVERIFY(test::errorOf([&] {
                    compareWithTable(m_loop->history, "\nmain,%k,constant");
                }).startsWith("FILE:2:1"));
    }

private:
    static QStringList differing(const Comparison& comparison, const Run& right) {
        QStringList names;
        for (const Difference& difference : comparison.differences()) {
            names << QString::fromStdString(Narrator(right.history).name(difference.cells.right));
        }
        return names;
    }

    test::SharedRun m_loop = test::runOn(test::optimisticLoop);
};

FIXSCOPE_TEST(ComparisonTest)
#include "comparison_test.moc"
