#include "core/debug/comparison.h"
#include "core/debug/diagnosis.h"
#include "core/debug/narrator.h"
#include "core/open/open.h"
#include "core/storage/json_trace/trace_writer.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QTemporaryDir>
#include <fstream>
#include <random>

using namespace fixscope;

class TraceFormatTest : public QObject {
    Q_OBJECT

private slots:
    void everyAnalysisComesBackAtEveryStep() {
        for (const auto& run : test::runsOfEveryAnalysis()) {
            const auto back = test::runOn(exported(*run));
            QVERIFY(back->isRecorded && back->options.rules == run->options.rules);
            QCOMPARE(back->trace.end(), run->trace.end());
            QCOMPARE(back->trace.stop, run->trace.stop);
            for (Moment moment = 0; moment <= run->trace.end(); ++moment) {
                COMPARE_TEXT(test::sightAt(*back, moment), test::sightAt(*run, moment));
            }
            const Diagnosis diagnosis = diagnose(back->history);
            QCOMPARE(diagnosis.kind, diagnose(run->history).kind);
            QVERIFY(diagnosis.missedWakeups.empty());
        }
    }

    void theExampleEmitterGivesLiveVariables() {
        const auto run = test::runOn(emitted({}));
        COMPARE_TEXT(test::factsAt(run->history, run->trace.end()),
                     "main\tentry\tin\tn\nmain\tentry\tout\ti n sum\n"
                     "main\ttest\tin\ti n sum\nmain\ttest\tout\ti n sum\n"
                     "main\tbody\tin\ti n sum\nmain\tbody\tout\ti n sum\n"
                     "main\tdone\tin\tsum\nmain\tdone\tout\t\n");
        QVERIFY(describe(run->history, diagnose(run->history)).empty());
        const auto again = test::runOn(exported(*run));
        for (Moment moment = 0; moment <= run->trace.end(); ++moment) {
            COMPARE_TEXT(test::sightAt(*again, moment), test::sightAt(*run, moment));
        }
        const auto faulty = test::runOn(emitted({"--forget"}));
        const auto missed = diagnose(faulty->history).missedWakeups;
        QCOMPARE(missed.size(), 1U);
        COMPARE_TEXT(Narrator(faulty->history).name(faulty->trace.anchorOf(missed[0].readAt)),
                     "body");
    }

    void aTraceMayReferToAModuleAndBeComparedWithOurs() {
        const QTemporaryDir folder;
        std::ofstream(folder.filePath("p.bril").toStdString())
            << "@main(a: int) {\n.top:\n  b: int = id a;\n  jmp .end;\n.end:\n  print b;\n}\n";
        const std::string trace = R"({"fixscope-trace": 1, "module": "p.bril"}
{"lattice": "variables", "order": "subset"}
{"step": "end", "set": {"end.in": ["b"]}}
{"step": "main/top", "read": ["end in"], "set": {"top:out": ["b"], "top in": ["b", "a"]}}
{"end": "fixpoint"})";
        const auto theirs =
            openInput({trace, folder.filePath("t.jsonl").toStdString(), {}}, {}).runs.front();
        const auto ours = solveAgain(*theirs, {"live-variables"});
        const Comparison comparison(theirs->history, ours->history);
        QCOMPARE(comparison.differences().size(), 1U);
        QCOMPARE(comparison.differences()[0].cells.right, test::cellNamed(ours->history, "top in"));
    }

    void aListedOrderIsTransitive() {
        const std::string opening = R"({"fixscope-trace": 1}
{"node": "x"}
{"lattice": "signs", "states": ["none", "-", "+", "any"], "below": [["none", "-"], ["none", "+"], ["-", "any"], ["+", "any"]]}
)";
        const auto isMonotone = [&](const std::string& first, const std::string& second) {
            const auto step = [](const std::string& value) {
                return R"({"step": "x", "set": {"x": )" + ('"' + value) + "\"}}\n";
            };
            return !diagnose(test::runOn(opening + step(first) + step(second))->history)
                        .firstNotMonotone;
        };
        QVERIFY(isMonotone("none", "any"));
        QVERIFY(isMonotone("-", "any"));
        QVERIFY(!isMonotone("-", "+"));
    }

    void intervalsAreOrderedByTheirBounds() {
        const auto run = test::runOn(R"({"fixscope-trace": 1}
{"node": "x"}
{"lattice": "ranges", "order": "intervals"}
{"step": "x", "set": {"x": 3}}
{"step": "x", "set": {"x": [-2, 10]}}
{"step": "x", "set": {"x": [-2, "+inf"]}}
{"step": "x", "set": {"x": [-1, "+inf"]}})");
        QCOMPARE(run->trace.updates[diagnose(run->history).firstNotMonotone].step, 4U);
    }

    void aKilledEmitterLeavesATraceThatOpens() {
        const std::string whole = emitted({});
        const auto run = test::runOn(whole.substr(0, whole.rfind("\"set\"")));
        QVERIFY(!run->trace.converged);
        QCOMPARE(run->trace.end(), test::runOn(whole)->trace.end() - 1);
        QCOMPARE(run->trace.warnings.size(), 1U);
    }

    void faultsHaveAPlaceAndACause_data() {
        QTest::addColumn<QString>("lines");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* lines, const char* message) {
            QTest::newRow(message) << lines << message;
        };
        row("{'step': }", "4:10: error: this is not JSON");
        row("[1]", "4:1: error: expected an object");
        row("{'step': 'c'}", "4:1: error: `c` names no block or node");
        row("{'step': 'a', 'read': 'a'}", "4:1: error: `read` should be an array");
        row("{'step': 'a', 'set': {'a': {'state': 'x'}}}", "`x` is not a state");
        row("{'step': 'a -> a'}", "there is no edge");
        row("{'block': 'a'}", "4:1: error: `a` is declared twice");
        row("{'block': 'b', 'next': ['z']}", "4:1: error: this function has no block `z`");
        row("{'setp': 'a'}", "4:1: error: this record is none of");
        row("{'end': 'fixpoint'}\n{'step': 'a'}", "5:1: error: nothing may follow");
    }

    void faultsHaveAPlaceAndACause() {
        QFETCH(QString, lines);
        QFETCH(QString, message);
        lines.prepend("{'fixscope-trace': 1}\n{'block': 'a'}\n{'lattice': 'l'}\n").append('\n');
        const QString error =
            test::errorOf([&] { test::runOn(lines.replace('\'', '"').toStdString()); });
        QVERIFY2(error.contains(message), qPrintable(error));
    }

    void aNewerVersionIsRefused() {
        QVERIFY(
            test::errorOf([] { test::runOn(R"({"fixscope-trace": 2})"); }).contains("version 2"));
        QVERIFY(test::errorOf([] {
                    test::runOn("[\n {\n  \"fixscope-trace\": 1\n }\n]");
                }).contains("one whole object on each line"));
        QVERIFY(test::runOn("{\"fixscope-trace\": 1.0}\n{\"block\": \"b\"}")->isRecorded);
    }

    void shuffledLinesOpenOrAreRefused() {
        const QStringList lines =
            QString::fromStdString(exported(*test::runOn(test::optimisticLoop))).split('\n');
        std::mt19937 random(1);
        int opened = 0;
        for (int attempt = 0; attempt < 200; ++attempt) {
            const auto any = [&] {
                return 2 + static_cast<int>(random() % 1000) % (lines.size() - 4);
            };
            QStringList mangled = lines;
            mangled.move(any(), any());
            mangled.removeAt(any());
            test::errorOf([&] {
                const auto run = test::runOn(mangled.join('\n').toStdString());
                describe(run->history, diagnose(run->history));
                test::sightAt(*run, run->trace.end() / 2);
                ++opened;
            });
        }
        QVERIFY(opened > 10 && opened < 200);
    }

private:
    static std::string exported(const Run& run) {
        std::string text;
        writeTrace(run, [&](std::string_view piece) { text += piece; });
        return text;
    }

    static std::string emitted(QStringList arguments) {
        QProcess python;
        arguments.prepend(test::projectFile("docs/examples/emit_liveness.py").c_str());
        python.start("python3", arguments);
        python.waitForFinished(-1);
        return python.readAllStandardOutput().toStdString();
    }
};

FIXSCOPE_TEST(TraceFormatTest)
#include "trace_format_test.moc"
