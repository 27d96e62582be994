#include "core/support/system/file.h"
#include "tests/support/plugins.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTemporaryFile>

using namespace fixscope;

/// The limits of docs/formats.md, with the real program under a cap on its memory.
class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void justPastIsRefused_data() {
        QTest::addColumn<QString>("under");
        QTest::addColumn<QString>("past");
        QTest::addColumn<QString>("error");
        const auto add = [](const char* name, int limit, const char* error, auto make) {
            QTest::newRow(name) << make(limit) << make(limit + 1) << error;
        };
        add("HLO tuples", 64, "64", [](int depth) {
            return "HloModule m ENTRY e { ROOT p = " + nested("(", "f32[]", ")", depth) +
                   " parameter(0) }";
        });
        add("HLO brackets", 256, "256", [](int depth) {
            return "HloModule m ENTRY e { ROOT p = f32[] parameter(0), mine=" +
                   nested("{", "", "}", depth) + " }";
        });
        add("Bril types", 100, "100 deep",
            [](int depth) { return "@main(p: " + nested("ptr<", "int", ">", depth) + ") {}"; });
        add("Bril JSON", 100, "100 deep", [](int depth) {
            return "{\"functions\": [{\"name\": \"f\"}], \"x\": " + nested("[", "", "]", depth) +
                   "}";
        });
        add("worklists", 16, "16 worklists", [](int count) {
            return trace() + numbered("{\"task\": \"b p%1\", \"worklist\": \"w%1\"}\n", count) +
                   ending();
        });
        add("states", 256, "256 states", [](int count) {
            return trace() + "{\"lattice\": \"l\", \"states\": [" +
                   numbered("\"s%1\",", count).chopped(1) + "]}\n" + ending();
        });
        add("pairs", 512, "512 pairs", [](int count) {
            return trace() + "{\"lattice\": \"l\", \"below\": [" +
                   numbered("[\"a\", \"v%1\"],", count).chopped(1) + "]}\n" + ending();
        });
        if (test::hasPlugin("mlir")) {
            // A comparison is no bracket, whichever way it points.
            add("MLIR regions", 997, "1000 deep", [](int depth) {
                const QString comparing =
                    "\"a.b\"() {s = affine_set<(i) : (i >= 0, i <= 9)>} : () -> () ";
                return "func.func @f() {" + comparing.repeated(1100) +
                       nested("builtin.module {" + comparing, "", "}", depth - 1) + "return }";
            });
        }
        if (test::hasPlugin("llvm")) {
            add("LLVM types", 1000, "1000 deep", [](int depth) {
                return "%t = type " + nested("{", "i8", "}", depth) +
                       " define void @f() { ret void }";
            });
        }
    }
    void justPastIsRefused() {
        QFETCH(const QString, under);
        QFETCH(const QString, past);
        QFETCH(const QString, error);
        const test::Exit taken = solve(under.toUtf8());
        QVERIFY2(taken.status == 0, qPrintable(taken.errors));
        checkRefused(solve(past.toUtf8()), error);
    }

    void idsHaveABound() {
        const std::string module = test::binaryOf(*readProgram({test::assembly(""), {}, {}}));
        const auto withId = [&](std::uint32_t id) {
            const std::array<std::uint32_t, 2> boolType{0x00020014, id};
            return QByteArray::fromStdString(module).insert(
                20, reinterpret_cast<const char*>(boolType.data()), sizeof(boolType));
        };
        QCOMPARE(solve(withId(1U << 24U)).status, 0);
        checkRefused(solve(withId((1U << 24U) + 1)), "16777216");
    }

    void aFileHasALargestSize() {
        QTemporaryFile file;
        QVERIFY(file.open() && file.resize(maxFileBytes + 1));
        checkRefused(solve({}, file.fileName()), "1 GiB");
    }

    void aSmallFileCannotClaimTheMemory_data() {
        QTest::addColumn<QString>("text");
        const auto shader = [](const QString& globals) {
            return QString::fromStdString(test::assembly("", globals.toStdString()));
        };
        QTest::newRow("a high id before names") << shader("%8388608 = OpTypeSampler");
        QTest::newRow("many long nulls") << shader(numbered(
            "%n%1 = OpConstant %int 6%1 %t%1 = OpTypeArray %int %n%1 %z%1 = OpConstantNull %t%1 ",
            5000));
        if (test::hasPlugin("llvm")) {
            QTest::newRow("huge types")
                << "define void @f() {"
                   " insertvalue [400000000 x i32] zeroinitializer, i32 1, 0"
                   " add <400000000 x i32> zeroinitializer, zeroinitializer"
                   " sub i8388608 0, 1 ret void }";
        }
    }
    void aSmallFileCannotClaimTheMemory() {
        QFETCH(const QString, text);
        const test::Exit exit = solve(text.toUtf8());
        QVERIFY2(exit.status == 0, qPrintable(exit.errors));
    }

    void aChainTooLongForTheStackIsRefused() {
#ifdef FIXSCOPE_SANITIZED
        QSKIP("Recovery jumps out of a signal handler and leaks, which sanitizers report.");
#endif
        SKIP_WITHOUT_PLUGIN("mlir")
        SKIP_WITHOUT_PLUGIN("llvm")
        checkRefused(solve("#m = affine_map<(i) -> (" + QByteArray("- ").repeated(500'000) + "i)>"),
                     "too deeply");
        QString chain;
        for (int node = 0; node < 200'000; ++node) {
            chain += QString("!%1 = !{!%2}\n").arg(node).arg(node + 1);
        }
        checkRefused(solve("declare void @f()\n" + chain.toUtf8() + "!200000 = !{}"), "too deeply");
    }

    void theEndOfMemoryIsAnError() {
#ifdef FIXSCOPE_SANITIZED
        QSKIP("A sanitized program cannot start under a cap.");
#endif
        const test::Exit exit = solve({}, "/dev/zero");
        QCOMPARE(exit.status, 2);
        QCOMPARE(exit.errors, "/dev/zero: error: there is not enough memory\n");
    }

private:
    static QString nested(const QString& open, const char* core, const QString& close, int depth) {
        return open.repeated(depth) + core + close.repeated(depth);
    }

    static QString numbered(const QString& pattern, int count) {
        QString text;
        for (int number = 0; number < count; ++number) {
            text += pattern.arg(number, 4, 10, QChar('0'));
        }
        return text;
    }

    static QString trace() { return "{\"fixscope-trace\": 1}\n{\"block\": \"b\"}\n"; }
    static QString ending() { return "{\"end\": \"fixpoint\"}\n"; }

    static test::Exit solve(const QByteArray& input, const QString& file = "-") {
#ifdef FIXSCOPE_SANITIZED
        const QString caps = "ulimit -s 8192";
#else
        // Mapping MLIR's shared library alone takes most of the usual cap. Only MLIR has these
        // marks.
        const bool isMlir = input.contains("func.func") || input.contains("affine_map");
        const QString caps = QString("ulimit -s 8192; ulimit -v ") + (isMlir ? "700000" : "300000");
#endif
        return test::runProcess("sh",
                                {"-c", caps + "; exec \"$0\" solve \"$1\"",
                                 QCoreApplication::applicationDirPath() + "/fixscope", file},
                                input);
    }

    static void checkRefused(const test::Exit& exit, const QString& cause) {
        QCOMPARE(exit.status, 2);
        QVERIFY2(exit.errors.contains(QRegularExpression(":\\d+:\\d+: error: .*" + cause)),
                 qPrintable(exit.errors));
    }
};

FIXSCOPE_TEST(LimitsTest)
#include "limits_test.moc"
