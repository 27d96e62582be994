#include "core/formats/formats.h"
#include "core/formats/hlo/module.h"
#include "core/ir/lookup.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <random>

using namespace fixscope;

class HloReaderTest : public QObject {
    Q_OBJECT

private slots:
    void readsTodaysDumps() {
        const auto program = read(readFile(test::projectFile("tests/core/formats/hlo/modern.hlo")));
        const OperationId y = findOperation(*program, "y");
        COMPARE_TEXT(program->text(y, Verbosity::Brief), "ROOT %y = fusion(%x), calls=%inner");
        COMPARE_TEXT(program->caption(y), "bf16[8,128] · 2 KiB");
        COMPARE_TEXT(program->nameScope(y), "jit(f)/block");
        COMPARE_TEXT(program->source(y).file, "café.py");
        QCOMPARE(program->source(y).line, 7U);
        QCOMPARE(program->source(y).column, 5U);
        QCOMPARE(program->line(y), 20U);
        QCOMPARE(program->callees(y), std::vector{findFunction(*program, "inner")});
        QCOMPARE(program->sourceFiles(), std::vector<std::string>{"café.py"});
        QCOMPARE(program->entryFunction(), findFunction(*program, "main"));
        QVERIFY(!program->source(findOperation(*program, "x")));
    }

    void readsTheSyntaxOf2018() {
        const test::Solved solved(R"(HloModule old:
c { p = s32[] parameter(0)  ROOT go = pred[] less-than(p, p) }
b { ROOT q = s32[] parameter(0) }
main {
  one = s32[] constant(1), metadata={op_name="a/b" source_file="m.py" source_line=3}
  pair = (s32[], s32[]) tuple(one, one)
  wrong = (s32[], s32[]) tuple(one, pair)
  loop = s32[] while(one), condition=
      c, body=b
})");
        COMPARE_TEXT(solved.fact("wrong{1,1}"), "dead");
        COMPARE_TEXT(solved.fact("go{}"), "live");
        QCOMPARE(solved.program->source(findOperation(*solved.program, "one")).line, 3U);
        QVERIFY(solved.program->notes.empty());
    }

    void expandsShortForms() {
        const test::Solved solved(R"(ENTRY e {
  x = negate(add(f32[4] parameter(0), f32[4] parameter(1)))
  sum = f32[] reduce(x, f32[] constant(0)), dimensions={0},
      to_apply={ a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = f32[] add(a, a) }
  begun = ((f32[]), f32[2], s32[]) custom-call-start(sum), literal=s32[2]{0} {1, 2}, x="y"
  ROOT ended = f32[2] custom-call-done(begun)
})",
                                  {.analysis = "dataflow"});
        COMPARE_TEXT(solved.fact("e/parameter.anon.1{}"), "defines parameter.anon.1{}");
        COMPARE_TEXT(solved.fact("computation.anon/r{}"), "defines r{}");
        COMPARE_TEXT(solved.fact("async_wrapped/async_param{}"), "forwards sum{}");
        COMPARE_TEXT(solved.fact("ended{}"), "forwards custom-call{}");
        COMPARE_TEXT(solved.program->caption(findOperation(*solved.program, "x")), "f32[4] · 16 B");
    }

    void sizesShapes() {
        const auto caption = [](const std::string& shape) {
            const auto program = read("ENTRY e { x = " + shape + " parameter(0) }");
            return program->caption(findOperation(*program, "x"));
        };
        COMPARE_TEXT(caption("pred[3]"), "pred[3] · 3 B");
        COMPARE_TEXT(caption("s4[6]{0}"), "s4[6] · 6 B");
        COMPARE_TEXT(caption("s4[6]{0:E(4)}"), "s4[6] · 3 B");
        COMPARE_TEXT(caption("f8e4m3fn[<=1536]"), "f8e4m3fn[<=1536] · 1.5 KiB");
        COMPARE_TEXT(caption("(c128[], token[], ())"), "(c128[], token[], ()) · 16 B");
        COMPARE_TEXT(caption("f32[99999999999,99999999999]"),
                     "f32[99999999999,99999999999] · 4 EiB");
    }

    void treatsTheUnknownConservatively() {
        const test::Solved solved(R"(HloModule m
helper { ROOT h = f32[] constant(2) }
ENTRY e {
  x = f32[] parameter(0)
  odd = f32[] frobnicate(x), with=helper, novel={a=[1, (2)]}
  ROOT r = f32[] constant(0)
})");
        COMPARE_TEXT(solved.fact("x{}"), "live");
        COMPARE_TEXT(solved.fact("h{}"), "live");
        QCOMPARE(solved.program->notes.size(), 1U);
        COMPARE_TEXT(solved.program->text(findOperation(*solved.program, "odd"), Verbosity::Full),
                     "%odd = f32[] frobnicate(%x), with=%helper, novel={a=[1, (2)]}");
    }

    void explainsFaults_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const QString begin = "HloModule m\nENTRY e {\n x = f32[] parameter(0)\n";
        const auto row = [&](const char* rest, const char* message) {
            QTest::newRow(message) << begin + rest << message;
        };
        row(" y = f32[] negate(z)\n}", "4:19: error: `z` is not defined above");
        row(" y = f32[] negate(x", "4:20: error: the file is cut off");
        row(" y = f32[2 negate(x)\n}", "5:1: error: expected `]` to close the `[` at 4:9");
        row(" y = f32[a] negate(x)\n}", "4:10: error: expected the size of a dimension");
        row(" y = f32[] negate(x), a=\"b\n}", "4:25: error: this string is never closed");
        row(" x = f32[] negate(x)\n}", "4:2: error: `x` is already defined");
        row(" y = f32[] parameter(2)\n}", "4:2: error: the parameters of `e` must have");
        row(" y = f32[] get-tuple-element(x), index=0\n}", "4:2: error: `x` is not a tuple");
        row(" y = get-tuple-element(tuple(x)), index=1\n}", "has no element 1");
        row(" y = f32[] call(x), to_apply=e\n}", "4:30: error: no computation `e`");
        row(" y = f32[] while(x)\n}", "4:2: error: the while `y` needs one operand, `cond");
        row(" y = f32[] call(x), to_apply={ p = () parameter(0) }\n}", "passes f32[] to");
        row(" y = custom-call(x)\n}", "`y` needs a shape");
        row("}\nHloModule n", "5:1: error: a second module");
        QTest::newRow("cut between computations")
            << "HloModule m, entry_computation_layout={(f32[4], f32[4])->f32[4]}\n"
               "c { p = f32[] parameter(0) }\n"
            << "3:1: error: the file is cut off: expected the ENTRY";
        QTest::newRow("deep") << "ENTRY e { x = " + QString(1000, '(') << "limit of 64";
        QTest::newRow("proto") << "\n\x01m\x1A\x20\n\x01x\x12\x09parameter"
                               << "--xla_dump_hlo_as_text";
    }

    void explainsFaults() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        const QString actual = QString::fromStdString(faultOf(text.toStdString()));
        QVERIFY2(actual.contains(message), qPrintable(actual));
    }

    void refusesAnExponentialTuple() {
        std::string text = "ENTRY e { x0 = f32[] parameter(0)\n";
        for (int level = 0; level < 40; ++level) {
            const std::string last = 'x' + std::to_string(level);
            text.append('x' + std::to_string(level + 1)).append(" = tuple(").append(last);
            text.append(", ").append(last).append(")\n");
        }
        QVERIFY(faultOf(text + '}').find("past the limit") != std::string::npos);
    }

    void refusesEveryCutInsideTheEntry() {
        const std::string text = example();
        for (std::size_t cut = text.find("ENTRY") + 1; cut <= text.rfind('}'); ++cut) {
            QVERIFY2(faultOf(text.substr(0, cut)).find("cut off") != std::string::npos,
                     faultOf(text.substr(0, cut)).c_str());
        }
    }

    void survivesDamage() {
        std::mt19937 random(1);
        int accepted = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string text = example();
            const std::string_view alphabet("(){}[],=\"/%0 1\n\0", 16);
            const std::size_t at = random() % text.size();
            text.replace(at, random() % 8, 1, alphabet[random() % alphabet.size()]);
            if (faultOf(text).empty()) {
                ++accepted;
                const test::Solved solved(text, {.analysis = round % 2 ? "liveness" : "dataflow"});
                QVERIFY(solved.trace.converged);
                for (const OperationId operation : solved.program->operations.ids()) {
                    QVERIFY(!solved.program->text(operation, Verbosity::Full).empty());
                }
            }
        }
        QVERIFY(accepted > 100);
    }

    void ignoresLineEndings() {
        const std::string windows = QString::fromStdString(example())
                                        .replace("\n", "\r\n")
                                        .replace("  ", "\t")
                                        .toStdString();
        COMPARE_TEXT(test::Solved(windows).facts(), test::Solved(example()).facts());
    }

private:
    static std::string example() {
        return readFile(test::projectFile("resources/examples/dead-loop-state.hlo"));
    }
    static std::unique_ptr<Program> read(std::string text) {
        return readProgram({std::move(text), {}, {}});
    }
    static std::string faultOf(std::string text) {
        try {
            read(std::move(text));
            return {};
        } catch (const InputError& error) {
            return error.describe("file");
        }
    }
};

FIXSCOPE_TEST(HloReaderTest)
#include "hlo_reader_test.moc"
