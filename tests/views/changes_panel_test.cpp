#include "core/results/summary.h"
#include "tests/support/hlo_programs.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "tests/views/window.h"

#include <QApplication>

using namespace fixscope;
using namespace fixscope::test;

class ChangesPanelTest : public QObject {
    Q_OBJECT

private slots:
    void thePeakIsTracedToItsLineAndThenSeenToFall() {
        const Window window;
        window.write("model.py", QByteArray("\n").repeated(6) +
                                     "    a = jax.nn.softmax(q @ k)\n    return h + a\n");
        const QString fixed = window.write("fixed.hlo", scanGradient(true).c_str());
        window.open(window.write("step.hlo", scanGradient().c_str()));
        QVERIFY2(window.label("Headline").contains("47.0 MiB at the peak"),
                 qPrintable(window.label("Headline")));
        COMPARE_TEXT(std::get<std::string>(window.document().summary()->tables.front().field(0, 3)),
                     "softmax, 8 turns");

        whenAskedForFile(window, fixed);
        window.choose({"Compare", "With a File"});
        QTRY_VERIFY_WITH_TIMEOUT(QApplication::activeModalWidget() == nullptr, 60'000);
        window.settle();
        QCOMPARE(window.label("What changed"),
                 "From step.hlo to fixed.hlo. Peak: 47.0 MiB → 15.0 MiB.");
        QVERIFY(window.find("Curves") != nullptr);
        QVERIFY(window.rows("Changes").contains("recomputable-residuals  line 7"));
        window.clickRow("Changes", "attention");
        COMPARE_TEXT(window.document().program().id(window.document().selection()), "weights");

        window.choose({"Compare", "Stop Comparing"});
        QVERIFY(window.find("Curves") == nullptr);
    }
};

FIXSCOPE_TEST(ChangesPanelTest)
#include "changes_panel_test.moc"
