#include "core/analyses/framework/dense/problem.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_bril.h"
#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>

using namespace fixscope;

namespace {

constexpr const char* diamondBril = R"(@main(a: int, c: bool) {
    .top: one: int = const 1; zero: int = const 0; br c .left .right;
    .left: x: int = sub zero one; y: int = add a one; jmp .end;
    .right: y: int = add a one; x: int = add one one; z: int = mul a a;
    .end: w: int = mul x zero; })";

RunOptions scriptOf(std::string text) {
    return {.analysis = "mine.js", .script = std::move(text)};
}

/// A forward analysis on sets, in which `members` may replace any part.
RunOptions scriptWith(const std::string& members) {
    return scriptOf("analysis(Object.assign({ direction: 'forward', lattice: lattices.may,\n"
                    "  boundary: new Set(), transfer: (i, s) => i.dest ? s.add(i.dest) : s }, {\n" +
                    members + "\n}));");
}

} // namespace

class ScriptsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!QFile::exists(QCoreApplication::applicationDirPath() + "/fixscope-script")) {
            QSKIP("Qt Qml is not installed.");
        }
    }

    void signs() {
        const test::Solved solved(diamondBril,
                                  {.analysis = test::projectFile("resources/scripts/signs.js")});
        QVERIFY(solved.fact("left").ends_with("one=+ x=- y=any zero=0"));
        QVERIFY(solved.fact("end").ends_with("w=0 x=any y=any z=any zero=0"));
        QVERIFY(solved.trace.warnings.empty());
    }

    void veryBusyExpressions() {
        const test::Solved solved(diamondBril, {.analysis = test::projectFile(
                                                    "resources/scripts/very-busy-expressions.js")});
        COMPARE_TEXT(solved.fact("top"), "in; out add(a,one)");
        QVERIFY(solved.trace.warnings.empty());
        const auto& problem = dynamic_cast<const dense::Problem&>(solved.trace.mainDomain());
        const auto changes = problem.changesWithin(
            BlockId(3),
            solved.trace.finalValues[solved.history.cellsOf(solved.program->label(BlockId(3)))[1]]);
        QCOMPARE(changes.size(), 1U);
        QCOMPARE(changes[0].added, std::vector<std::string>{"mul(x,zero)"});
    }

    /// Each script in the manual says on its first line which analysis it must agree with.
    void theManualsScriptsAgreeWithOurs() {
        const QString manual =
            QString::fromStdString(readFile(test::projectFile("docs/scripts.md")));
        std::size_t count = 0;
        for (const auto& match :
             QRegularExpression("```js\n(// The same as ([a-z-]+)[^`]*)```").globalMatch(manual)) {
            ++count;
            for (std::uint32_t seed = 0; seed < 4; ++seed) {
                const test::RandomBril bril(seed, 12, true);
                const test::Solved theirs(bril.text, scriptOf(match.captured(1).toStdString()));
                const test::Solved ours(bril.text, {.analysis = match.captured(2).toStdString()});
                COMPARE_TEXT(theirs.facts(), ours.facts());
                QVERIFY(theirs.trace.warnings.empty());
            }
        }
        QCOMPARE(count, 2U);
    }

    void widensAndNarrows() {
        const test::Solved solved("@f(c: bool) { .l: nop; br c .l .e; .e: }", scriptOf(R"(
            analysis({ direction: "forward", lattice: lattices.interval, boundary: [0, 0],
                transferBlock: (block, n) => n && [n[0] + 1, Math.min(n[1] + 1, 50)] });)"));
        QVERIFY(solved.fact("l").starts_with("in [0,50]"));
    }

    void brokenLaws_data() {
        QTest::addColumn<QString>("members");
        QTest::addColumn<QString>("warning");
        QTest::newRow("commutative") << "join: (a, b) => a.size ? a : b"
                                     << "mine.js:3:1: warning: join is not commutative: join({";
        QTest::newRow("bottom") << "join: intersection"
                                << "warning: bottom is not the least fact: join({}, {one, zero})";
        QTest::newRow("idempotent") << "join: (a, b) => minus(union(a, b), intersection(a, b))"
                                    << "warning: join is not idempotent";
        QTest::newRow("monotone")
            << "transfer: (i, s) => i.op === 'mul' && s.has('y') ? new Set() : s.add(i.dest)"
            << "but `w = mul x zero` in block end turns them into {w} and {}";
    }

    void brokenLaws() {
        QFETCH(QString, members);
        QFETCH(QString, warning);
        QString all;
        for (const std::string& line :
             test::Solved(diamondBril, scriptWith(members.toStdString())).trace.warnings) {
            all += QString::fromStdString(line) + '\n';
        }
        QVERIFY2(all.contains(warning), qPrintable(all));
    }

    void errors_data() {
        QTest::addColumn<QString>("members");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* members, const char* message) {
            QTest::newRow(message) << members << message;
        };
        row("\njoin: (a, b) => => a", "mine.js:4:1: error: SyntaxError");
        row("transfer(i, s) {\n\n return s.nonesuch(); }",
            "mine.js:5:1: error: TypeError: Property 'nonesuch'");
        row("transfer(i, s) { s.add(1); }",
            "transfer returned nothing; it must return a fact (in transfer, on `one = const 1` in");
        row("boundry: 1", "mine.js:3:1: error: an analysis has no `boundry`");
        row("direction: 'up'", "`direction` must be \"forward\" or \"backward\"");
        row("boundary: () => new Set([() => 1])", "a fact must be plain data");
        row("boundary() { const a = []; a.push(a); return a; }", "RangeError");
        row("edge(e, s) { while (true) {} }", "mine.js:3:1: error: edge was interrupted");
    }

    void errors() {
        QFETCH(QString, members);
        QFETCH(QString, message);
        try {
            const test::Solved solved(diamondBril, scriptWith(members.toStdString()));
            QFAIL("It ran.");
        } catch (const InputError& error) {
            const QString described = QString::fromStdString(error.describe("module"));
            QVERIFY2(described.contains(message), qPrintable(described));
        }
    }

    void aScriptCanBePinned() {
        RunOptions options = scriptWith("");
        options.pins = {"end in={q}"};
        COMPARE_TEXT(test::Solved(diamondBril, options).fact("end"), "in q; out q w");
    }
};

FIXSCOPE_TEST(ScriptsTest)
#include "scripts_test.moc"
