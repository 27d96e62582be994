#include "core/debug/why.h"
#include "core/open/open.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

using namespace fixscope;

class PinsTest : public QObject {
    Q_OBJECT

private slots:
    void aPinChangesWhatFollowsFromIt() {
        const test::Solved pinned(test::optimisticLoop, {.pins = {"k = varying"}});
        COMPARE_TEXT(pinned.fact("%same"), "varying");
        COMPARE_TEXT(pinned.fact("%reset"), "reached");
        const CellId cell = test::cellNamed(pinned.history, "k");
        const Answer answer =
            explain(pinned.history, {cell, pinned.history.horizonAt(pinned.trace.end())});
        COMPARE_TEXT(answer.rule->name, "pinned");
    }

    void aPinHoldsAgainstTheAnalysis() {
        const test::Solved pinned(test::optimisticLoop,
                                  {.analysis = "divergence", .pins = {"main/%n=uniform"}});
        COMPARE_TEXT(pinned.fact("%n"), "uniform");
        COMPARE_TEXT(pinned.fact("%body"), "uniform");
    }

    void theLastPinOnACellWins() {
        const test::Solved pinned(test::optimisticLoop,
                                  {.pins = {"twice=unknown", "twice=varying"}});
        COMPARE_TEXT(pinned.fact("%twice"), "varying");
    }

    void anEditCutsLooseOnlyThePinsThatNoLongerFit() {
        const auto run =
            test::runOn(test::optimisticLoop, {.pins = {"twice=varying", "k=varying"}});
        const std::string edited =
            QString(test::optimisticLoop).replace("%twice", "%doubled").toStdString();
        const Session session = reopen(*run, Input{edited, {}, {}});
        QVERIFY(session.runs[0]->options.pins == std::vector<std::string>{"k=varying"});
        QVERIFY(session.marks.idlePins == std::vector<std::string>{"twice=varying"});
    }

    void aPinThatDoesNotFitSaysWhy() {
        const auto complaint = [](const std::string& pin, const std::string& analysis = "ccp") {
            return test::errorOf(
                [&] { test::runOn(test::optimisticLoop, {.analysis = analysis, .pins = {pin}}); });
        };
        QVERIFY(complaint("k").contains("ID=VALUE"));
        QVERIFY(complaint("nothing=1").contains("no value or block named `nothing`"));
        QVERIFY(complaint("k=purple", "divergence").contains("uniform, partially-uniform"));
        QVERIFY(complaint("body=", "live-variables").contains("`body in`, `body out`"));
    }
};

FIXSCOPE_TEST(PinsTest)
#include "pins_test.moc"
