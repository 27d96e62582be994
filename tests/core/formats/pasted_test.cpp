#include "core/formats/formats.h"
#include "core/formats/pasted.h"
#include "core/support/error.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace fixscope;

class PastedTest : public QObject {
    Q_OBJECT

private slots:
    void aWrappedModuleGivesTheSameFacts_data() {
        QTest::addColumn<QString>("clean");
        QTest::addColumn<QString>("pasted");
        const std::map<QString, QString> modules{
            {"HLO", "HloModule m\n\nENTRY e {\n  v = f32[4] parameter(0), "
                    "metadata={op_name=\"w[\\'a\\']\"}\n"
                    "  spare = f32[4] negate(v)\n  ROOT sum = f32[4] add(v, v)\n}\n"},
            {"Bril", "@main {\n  a: int = const 2;\n\n  b: int = add a a;\n  print b;\n}\n"}};
        for (const auto& [format, module] : modules) {
            const QString text = module;
            const QString name = format;
            const auto row = [&](const char* wrapping, const QString& pasted) {
                QTest::addRow("%s, %s", qPrintable(name), wrapping) << text << pasted;
            };
            const auto prefixed = [&](const QString& prefix) {
                return prefix + text.chopped(1).replace('\n', '\n' + prefix) + '\n';
            };
            const QString escaped =
                QString(text).replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n");
            row("fence",
                "It runs\n```sh\npython a.py\n```\nand prints:\n```text\n" + text + "```\nWhy?\n");
            row("open fence", "~~~\n" + text);
            row("quote", "You wrote:\n" + prefixed("> > "));
            row("quoted fence", "> ```\n" + prefixed("> ") + "> ```\n");
            row("glog", "I0000 00:00:17.01  42 main.cc:3] Starting\n" +
                            prefixed("I0000 00:00:17.02  42 dump.cc:10] ") +
                            "W0000 00:00:18.00  42 main.cc:9] Done\n");
            row("one log record", "2025-01-31 12:00:00.123: I xla/dump.cc:10] " + text);
            row("Python's log", "INFO:absl:" + text + "WARNING:root:done\n");
            row("time stamps", prefixed("2025-01-31T12:00:00.1234567Z "));
            row("ranks", prefixed("[rank0]: "));
            row("service", prefixed("trainer-1  | "));
            row("prompts",
                "(env) me@box:~/work$ cat dump.txt\n" + text + "(env) me@box:~/work$ \n");
            row("Python's prompts", ">>> print(text)\n" + text + ">>> ");
            row("words before", "The module is:\n" + text);
            row("colours", "\x1B[1;32m" + QString(text).replace("add", "\x1B[36madd\x1B[0m"));
            row("repr", "In [3]: text\nOut[3]: '" + escaped + "'\n");
            row("triple quotes", "\"\"\"\n" + text + "\"\"\"");
            row("assigned", "text = r\"\"\"\n" + text + "\"\"\"\n");
            row("words after", text + "\nWhy is this slow?\nThanks\n");
            row("CR", prefixed("> ").replace('\n', '\r'));
            row("CRLF", QString("```\n" + text + "```\n").replace("\n", "\r\n"));
        }
    }
    void aWrappedModuleGivesTheSameFacts() {
        QFETCH(QString, clean);
        QFETCH(QString, pasted);
        COMPARE_TEXT(test::Solved(pasted.toStdString()).facts(),
                     test::Solved(clean.toStdString()).facts());
    }

    void aFaultKeepsItsLine() {
        COMPARE_TEXT(faultIn("See:\n```\nHloModule m\nENTRY e {\n  y = f32[] negate(z)\n}\n```\n"),
                     "f:5:20: error: `z` is not defined above in this computation");
    }

    void brokenCodeIsNeverDroppedAsProse() {
        QVERIFY(!faultIn("HloModul m, is_scheduled=true\nENTRY e { ROOT a = f32[] constant(1) }")
                     .empty());
        QVERIFY(!faultIn("a = f32(8) parameter(0)\nb = f32[8] parameter(1)\n").empty());
        QVERIFY(!faultIn("mian {\n  a: int = const 1;\n}\n@other {\n}\n").empty());
        QVERIFY(!faultIn("HloModule m\nf { ROOT a = f32[] constant(1)\n}\nENTRY main.3").empty());
    }

    void codeThatLooksLikeAWrappingStays() {
        const std::string code =
            "[numthreads(8, 1, 1)]\nvoid main() {\n  [unroll]\n  x = a[c ? 1:2]\n    | b\n  y | "
            "z;\n"
            "  w = a\n    > b;\n}\ndeclare void @f() memory(argmem: read) #0\n";
        COMPARE_TEXT(unwrapPasted("```\n" + code + "```", [](std::string_view) { return true; }),
                     "\n" + code + "\n");
    }

    void aModuleThatReadsIsNeverUnwrapped() {
        const test::Solved solved(
            "HloModule m\n/*\n```\nENTRY other { ROOT b = f32[] constant(2) }\n```\n*/\n"
            "ENTRY e { ROOT a = f32[] constant(1) }");
        COMPARE_TEXT(solved.facts(), "e\ta{}\tlive\t\n");
    }

    void whatAFragmentLeavesOutIsOpaque() {
        const test::Solved lines(
            "  %a = f32[4]{0} get-tuple-element(%state), index=3\n  ...\n"
            "  %p = f32[4]{0} parameter(7)\n"
            "  %f = f32[4]{0} fusion(%a, f32[2]{0} %other), kind=kLoop, calls=%fused.1\n"
            "  %r = f32[] reduce(%f, %zero), dimensions={0}, to_apply=%plus");
        COMPARE_TEXT(lines.fact("p{}"), "live");
        COMPARE_TEXT(lines.program->notes.at(0), "this is a fragment: `state` and 4 more names are "
                                                 "not defined in it, and may be or do anything");

        const test::Solved entry(
            "HloModule m\nENTRY %e {\n  %x = (f32[]) parameter(0)\n  %spare = f32[] constant(0)\n"
            "  ROOT %w = (f32[]) while(%x), condition=%test, body=%body\n}",
            {.analysis = "memory"});
        COMPARE_TEXT(entry.fact("w{0}"), "held 2-3");
        QVERIFY(faultIn("a { ROOT x = f32[] call(), to_apply=b }\nb { ROOT y = f32[] constant(1) }")
                    .ends_with("no computation `b` is defined above"));
    }

private:
    static std::string faultIn(const std::string& text) {
        try {
            readProgram({text, {}, {}});
            return {};
        } catch (const InputError& error) {
            return error.describe("f");
        }
    }
};

FIXSCOPE_TEST(PastedTest)
#include "pasted_test.moc"
