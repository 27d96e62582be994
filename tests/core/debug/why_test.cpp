#include "core/debug/narrator.h"
#include "core/debug/why.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <set>

using namespace fixscope;

class WhyTest : public QObject {
    Q_OBJECT

private slots:
    void anUnreachedBlockLeadsToTheBranchThatKeepsItSo() {
        const auto run = test::runOn(test::optimisticLoop, {"ccp"});
        const auto causes = causesOf(*run, "k1", run->trace.end());
        for (const char* cause : {"%reset", "%body → %reset", "%same", "%k"}) {
            QVERIFY2(causes.contains(cause), cause);
        }
        QVERIFY(!causes.contains("%twice"));
    }

    void beforeTheBranchIsSeenItIsNoCause() {
        const auto run = test::runOn(test::optimisticLoop, {"ccp"});
        const auto causes = causesOf(*run, "reset", 1);
        QVERIFY(causes.contains("%body"));
        QVERIFY(!causes.contains("%same"));
    }

    void aValueThatStayedUniformNamesWhatItRead() {
        const auto run = test::runOn(test::optimisticLoop, {"divergence", "upstream"});
        const CellId cell = test::cellNamed(run->history, "twice");
        const Answer answer =
            explain(run->history, {cell, run->history.horizonAt(run->trace.end())});
        QCOMPARE(answer.value, run->trace.cells[cell].initial);
        QVERIFY(answer.update);
        QCOMPARE(answer.causes.size(), 1U);
        COMPARE_TEXT(Narrator(run->history).name(answer.causes[0].cell), "2");
    }

    void everyFactHasAWholeSentenceAtEveryMoment() {
        const QRegularExpression placeholder(R"(\{(self|old|new|op|block|about|causes|\d\.[vf]))");
        auto runs = test::runsOfEveryAnalysis();
        for (unsigned seed = 0; seed < 20; ++seed) {
            runs.push_back(
                test::runOn(test::drawShader(seed), {seed % 2 == 0 ? "ccp" : "divergence"}));
        }
        for (const auto& run : runs) {
            const Narrator narrator(run->history);
            const Moment end = run->trace.end();
            for (const Moment moment : {Moment{0}, end / 3, end / 2, end}) {
                for (const CellId cell : run->trace.cells.ids()) {
                    const Answer answer =
                        explain(run->history, {cell, run->history.horizonAt(moment)});
                    const auto sentence = QString::fromStdString(
                        narrator.fill(answer.rule->sentence, cell, answer.update));
                    QVERIFY2(!sentence.isEmpty() && !sentence.contains(placeholder),
                             qPrintable(run->options.analysis.c_str() + (": " + sentence)));
                    QCOMPARE(answer.value, run->history.valueAt(cell, moment));
                    QVERIFY(answer.step <= moment);
                }
            }
        }
    }

    void anUnreachedBlockAlwaysHasEachEdgeIntoItForACause() {
        std::size_t unreached = 0;
        for (unsigned seed = 0; seed < 60; ++seed) {
            const auto run = test::runOn(test::drawShader(seed), {"ccp"});
            const UpdateId horizon = run->history.horizonAt(run->trace.end());
            for (const BlockId block : run->program->blocks.ids()) {
                const CellId cell = run->history.cellsOf(run->program->label(block)).front();
                const Answer answer = explain(run->history, {cell, horizon});
                if (run->trace.state(cell, answer.value).name == "unreached") {
                    QCOMPARE(answer.causes.size(), run->program->predecessors[block].size());
                    ++unreached;
                }
            }
        }
        QVERIFY(unreached > 60);
    }

private:
    /// The names in the whole tree.
    static std::set<std::string> causesOf(const Run& run, std::string_view name, Moment moment) {
        std::set<std::string> names;
        std::set<std::pair<CellId, UpdateId>> seen;
        std::vector<Question> pending{
            {test::cellNamed(run.history, name), run.history.horizonAt(moment)}};
        while (!pending.empty()) {
            const Answer answer = explain(run.history, pending.back());
            pending.pop_back();
            if (seen.insert(answer.key()).second) {
                names.insert(Narrator(run.history).name(answer.cell));
                pending.insert(pending.end(), answer.causes.begin(), answer.causes.end());
            }
        }
        return names;
    }
};

FIXSCOPE_TEST(WhyTest)
#include "why_test.moc"
