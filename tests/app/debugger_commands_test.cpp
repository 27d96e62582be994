#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace fixscope;
using test::runFixscope;

class DebuggerCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void aCycleExitsWithStatus3() {
        const auto old = runFixscope({"solve", m_loops, "-a", "dataflow", "--rules", "phi-2018"});
        QCOMPARE(old.status, 3);
        QVERIFY2(old.errors.contains("%held{} is at fault"), qPrintable(old.errors));
        QVERIFY(old.output.contains("held.2"));
        const auto compared = runFixscope({"compare", m_loops, "-a", "dataflow", "--rules",
                                           "phi-2018", "--against-rules", "phi-2018-fixed"});
        QCOMPARE(compared.status, 3);
        QVERIFY(compared.output.contains("phi-2018-fixed: a fixpoint"));
    }

    void commandsTakeSessionsAndTraces() {
        const QString session = m_folder.filePath("loop.fixscope");
        QCOMPARE(runFixscope({"save", "-", "--order", "lifo", "-o", session}, test::optimisticLoop)
                     .status,
                 0);
        const QByteArray trace = runFixscope({"trace", session}).output.toUtf8();
        for (const QStringList& options : {QStringList{"solve", "--step", "9", "--format", "json"},
                                           QStringList{"why", "reset"}}) {
            const auto with = [&](const QString& file, const QStringList& more = {}) {
                return QStringList{options[0], file} + options.mid(1) + more;
            };
            const auto direct = runFixscope(with("-", {"--order", "lifo"}), test::optimisticLoop);
            QCOMPARE(direct.status, 0);
            QCOMPARE(runFixscope(with(session)).output, direct.output);
            QCOMPARE(runFixscope(with("-"), trace).output, direct.output);
        }
        QVERIFY(runFixscope({"solve", session, "--order", "fifo", "--format", "json"})
                    .output.contains(R"("order":"fifo")"));
        QCOMPARE(runFixscope({"compare", "-"}, trace).status, 0);
    }

    void aTraceIsComparedAsItStandsWhateverTheOptions() {
        QByteArray trace = runFixscope({"trace", "-"}, test::optimisticLoop).output.toUtf8();
        trace.replace("\"analysis\":\"ccp\",", "").replace(":\"4\"", ":\"5\"");
        QCOMPARE(runFixscope({"compare", "-"}, trace).status, 2);
        const auto result = runFixscope({"compare", "-", "-a", "ccp"}, trace);
        QCOMPARE(result.status, 1);
        QVERIFY2(result.output.contains("main/twice: 5 | 4"), qPrintable(result.output));
    }

    void compareExitsWith1OnlyIfFactsDiffer() {
        const auto orders =
            runFixscope({"compare", "-", "--against-order", "lifo"}, test::optimisticLoop);
        QCOMPARE(orders.status, 0);
        QVERIFY(orders.output.contains("The runs part at step"));
        const auto pinned =
            runFixscope({"compare", "-", "--pin", "k=varying"}, test::optimisticLoop);
        QCOMPARE(pinned.status, 1);
        QVERIFY2(pinned.output.contains("main/reset: reached | unreached"),
                 qPrintable(pinned.output));
        QCOMPARE(runFixscope({"compare", "-"}, test::optimisticLoop).status, 2);
    }

    void compareExplainsTheEarliestOfAnotherCompilersFacts() {
        QFile table(m_folder.filePath("facts.tsv"));
        QVERIFY(table.open(QFile::WriteOnly));
        table.write("main\t%reset\treached\t\nmain\t%same\tvarying\t\nmain\t%i\tvarying\t\n");
        table.close();
        const auto result = runFixscope({"compare", "-", "--against-facts", table.fileName()},
                                        test::optimisticLoop);
        QCOMPARE(result.status, 1);
        QVERIFY2(result.output.contains("in our run:\n%same is true."), qPrintable(result.output));
        QVERIFY(runFixscope({"compare", "-", "--against-facts", "absent.tsv"}, test::optimisticLoop)
                    .errors.startsWith("absent.tsv: error:"));
    }

    void whyTakesAPart() {
        const auto result = runFixscope({"why", m_loops, "keep/wrapped.1{0}", "-a", "dataflow"});
        QCOMPARE(result.status, 0);
        QVERIFY(result.output.startsWith("%wrapped.1{0} is"));
    }

private:
    QTemporaryDir m_folder;
    QString m_loops =
        QString::fromStdString(test::projectFile("resources/examples/endless-phi.hlo"));
};

FIXSCOPE_TEST(DebuggerCommandsTest)
#include "debugger_commands_test.moc"
