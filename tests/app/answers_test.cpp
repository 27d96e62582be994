#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace fixscope;

/// The commands that answer a question: `summary` and `why`.
class AnswersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        write("a.frag", "#version 450\n"
                        "layout(location = 0) in float depth;\n"
                        "layout(location = 0) out float colour;\n"
                        "void main() {\n"
                        "    float scale = 4.0;\n"
                        "    float fog = depth * scale;\n"
                        "    float shade = 0.0;\n"
                        "    if (fog > 1.0)\n"
                        "        shade = 1.0;\n"
                        "    if (scale < 0.0)\n"
                        "        shade = 1.0;\n"
                        "    colour = shade;\n"
                        "}\n");
        write("a.bril", "@main(go: bool) {\n"
                        "  x: int = const 1;\n"
                        "  unused: int = const 9;\n"
                        ".loop:\n"
                        "  br go .again .reset;\n"
                        ".again:\n"
                        "  y: int = add x x;\n"
                        "  print y;\n"
                        "  jmp .loop;\n"
                        ".reset:\n"
                        "  x: int = const 2;\n"
                        "  print x;\n"
                        "}\n");
    }

    void aVariableMeansWhatItHolds() {
        QCOMPARE(firstLine({"why", "a.frag", "scale"}),
                 "`scale`, as assigned at a.frag:5, is 4.0.");
        QCOMPARE(firstLine({"why", "a.frag", "fog", "-a", "divergence"}),
                 "`fog`, as assigned at a.frag:6, is divergent.");
        QCOMPARE(firstLine({"why", "a.frag", "depth", "-a", "divergence"}),
                 "`depth`, as read at a.frag:6, is divergent.");
    }

    void soDoesOneThatIsNeverRead() {
        write("x.frag", "#version 450\nvoid main() {\n    int x = 7;\n}\n");
        QVERIFY(firstLine({"why", "x.frag", "x"}).endsWith(" 7."));
    }

    void severalAssignmentsAreEachShownWithWhereTheyMeet() {
        const QString told = run({"why", "a.frag", "shade"});
        QVERIFY(told.contains("`shade`, as assigned at a.frag:7, is 0.0."));
        QVERIFY(told.contains("`shade`, as assigned at a.frag:9, is 1.0."));
        QVERIFY(told.contains("`shade`, as read at a.frag:12, is varying."));
        const QString inBril = run({"why", "a.bril", "x"});
        QVERIFY(inBril.contains("a.bril:2, is 1.") && inBril.contains("a.bril:11, is 2."));
    }

    void aPinOnAVariableHoldsItsReads() {
        QCOMPARE(firstLine({"why", "a.frag", "fog", "--pin", "depth=0.5"}),
                 "`fog`, as assigned at a.frag:6, is 2.0.");
    }

    void aLineIsExplainedInLines() {
        const QString told = run({"why", "a.frag", "a.frag:8", "-a", "divergence"});
        QVERIFY2(told.contains("a.frag:8: if (fog > 1.0)") && told.contains("a.frag:6: float fog"),
                 qPrintable(told));
        QVERIFY(told.contains("`depth`") && !told.contains('%'));
        QVERIFY(run({"why", "a.frag", "a.frag:8", "--instructions"}).contains('%'));
        const test::Exit none = test::runFixscope({"why", "a.frag", "a.frag:2000"});
        QCOMPARE(none.status, 2);
        QVERIFY(none.errors.contains("line 2000 of a.frag has no instruction"));
    }

    void aLongChainIsFolded() {
        QByteArray text = "@main(v0: int) {\n";
        for (int number = 1; number <= 200; ++number) {
            text += QString("  v%1: int = add v%2 v%2;\n").arg(number).arg(number - 1).toUtf8();
        }
        write("chain.bril", text + "}\n");
        const QString told = run({"why", "chain.bril", "v200"});
        QVERIFY2(told.count('\n') <= 6 && told.contains("through 198 more instructions") &&
                     told.contains("a parameter"),
                 qPrintable(told));
        QVERIFY(run({"why", "chain.bril", "v200", "--instructions"}).count('\n') > 200);
    }

    void oneMemberOfASet_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* analysis, const char* cell,
                            const char* member) -> QTestData& {
            return QTest::addRow("%s %s %s", analysis, cell, member)
                   << QStringList{cell, "-a", analysis, "--member", member};
        };
        row("liveness", "loop in", "x")
            << "is in" << "a.bril:7: by way of .again, `y = add x x` reads `x`";
        row("liveness", "again out", "x") << "is in" << "`y = add x x` reads `x`";
        row("liveness", "reset in", "x") << "is not in" << "a.bril:11: `x = const 2` assigns `x`";
        row("liveness", "reset out", "go") << "is not in" << "the function ends here";
        row("reaching-definitions", "reset out", "x@b1") << "is not in" << "`x = const 2` kills";
        row("reaching-definitions", "again out", "x@b1") << "is in" << "a.bril:2";
    }
    void oneMemberOfASet() {
        QFETCH(const QStringList, arguments);
        QFETCH(const QString, verdict);
        QFETCH(const QString, reason);
        const QString told = run(QStringList{"why", "a.bril"} + arguments);
        QVERIFY2(told.section('\n', 0, 0).contains(verdict) && told.contains(reason),
                 qPrintable(told));
    }

    void aMemberThatNoSetHasIsRefused() {
        QCOMPARE(test::runFixscope({"why", "a.bril", "loop in", "-a", "liveness", "--member", "z"})
                     .status,
                 2);
    }

    void onlySetsHaveMembers() {
        QVERIFY(run({"why", "a.bril", "y", "--member", "x"}).contains("are not sets"));
    }

    void aParameterThatIsAssignedLaterIsNotConstant() {
        write("p.bril",
              "@main(n: int) {\n print n;\n n: int = const 3;\n k: int = id n;\n print k;\n}\n");
        const QString variables =
            run({"summary", "p.bril", "--table", "variables", "--format", "tsv"});
        QVERIFY(variables.contains("\tk\t3\t") && !variables.contains("\tn\t"));
    }

    void anUnreadResultWithAnEffectIsNotDead() {
        write("e.bril", "@main {\n one: int = const 1;\n p: ptr<int> = alloc one;\n r: int = call "
                        "@f;\n}\n@f: int {\n v: int = const 1;\n ret v;\n}\n");
        QVERIFY(run({"summary", "e.bril", "-a", "liveness"}).startsWith("No assignment is dead."));
    }

    void constantsAreSummedUp() {
        QVERIFY(firstLine({"summary", "a.frag", "-a", "ccp"})
                    .startsWith("1 branch always goes one way."));
        QVERIFY(run({"summary", "a.frag", "-a", "ccp", "--format", "tsv"})
                    .startsWith("decided-branches\t1\t"));
        QCOMPARE(run({"summary", "a.frag", "-a", "ccp", "--table", "branches", "--format", "tsv"}),
                 "place\tgoes\tcode\tscope\na.frag:10\tfalse\tif (scale < 0.0)\tmain\n");
        QCOMPARE(run({"summary", "a.frag", "-a", "ccp", "--table", "variables", "--format", "tsv"})
                     .section('\n', 1),
                 "a.frag:5\tscale\t4.0\tfloat scale = 4.0;\tmain\n");
        QVERIFY(run({"summary", "a.frag", "-a", "ccp", "--table", "unreachable", "--format", "tsv"})
                    .contains("a.frag:11"));
        QVERIFY(
            test::runFixscope({"summary", "a.frag", "--table", "none"}).errors.contains("it has"));
    }

    void deadAssignmentsAreSummedUp() {
        QCOMPARE(firstLine({"summary", "a.bril", "-a", "liveness"}),
                 "1 assignment is never read. At most 3 variables are live at once.");
        QVERIFY(run({"summary", "a.bril", "-a", "liveness", "--table", "dead"}).contains("unused"));
    }

    void anAnalysisThatSuppliesNothingGetsItsFacts() {
        const QJsonObject summary =
            QJsonDocument::fromJson(
                run({"summary", "a.bril", "-a", "dominators", "--format", "json"}).toUtf8())
                .object();
        QCOMPARE(summary["tables"]["facts"].toArray().size(),
                 run({"solve", "a.bril", "-a", "dominators", "--format", "tsv"}).count('\n'));
        QVERIFY(!summary["figures"].toObject().isEmpty());
    }

    void aShaderIsSummedUpByDivergence() {
        QCOMPARE(QJsonDocument::fromJson(
                     run({"summary", "a.frag", "--format", "json"}).toUtf8())["analysis"]
                     .toString(),
                 "divergence");
    }

    void aSessionAnswersAsItsModuleDoes() {
        run({"save", "a.bril", "-a", "liveness", "-o", "a.fixscope"});
        QCOMPARE(run({"summary", "a.fixscope"}), run({"summary", "a.bril", "-a", "liveness"}));
        QCOMPARE(run({"why", "a.fixscope", "loop in", "--member", "x"}),
                 run({"why", "a.bril", "loop in", "-a", "liveness", "--member", "x"}));
    }

private:
    static void write(const QString& name, const QByteArray& bytes) {
        QFile file(name);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    }
    static QString run(const QStringList& arguments) {
        const test::Exit exit = test::runFixscope(arguments);
        return exit.output + exit.errors;
    }
    static QString firstLine(const QStringList& arguments) {
        return run(arguments).section('\n', 0, 0);
    }

    QTemporaryDir m_folder;
};

FIXSCOPE_TEST(AnswersTest)
#include "answers_test.moc"
