#include "core/analyses/hlo/memory/life_story.h"
#include "core/analyses/hlo/memory/summary.h"
#include "core/formats/hlo/module.h"
#include "tests/support/fixtures.h"
#include "tests/support/hlo_programs.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <fmt/format.h>

using namespace fixscope;

class HloMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void upstreamOverlapsAHandoverAndTheDefaultDoesNot() {
        // The times are: x 0, first 1, state 2; c 3, go 4; s 5, old 6, new 7, t 8; loop 9, r 10.
        const std::string text = R"(HloModule m, is_scheduled=true
test { c = (f32[8]) parameter(0)  ROOT go = pred[] constant(true) }
body { s = (f32[8]) parameter(0)  old = get-tuple-element(s), index=0
  new = f32[8] negate(old)  ROOT t = tuple(new) }
ENTRY e { x = f32[8] parameter(0)  first = f32[8] copy(x)  state = tuple(first)
  loop = (f32[8]) while(state), condition=test, body=body
  ROOT r = get-tuple-element(loop), index=0 })";
        const auto ranges = [&](const char* rules) {
            const test::Solved solved(text, {.analysis = "memory", .rules = rules});
            std::string all;
            for (const char* id : {"x{}", "first{}", "c{0}", "s{0}", "new{}", "loop{0}"}) {
                all += solved.fact(id).substr(std::string_view("held").size());
            }
            return all;
        };
        COMPARE_TEXT(ranges("upstream"), " 0-11 1-3 3-5 5-7 7-9 9-11");
        COMPARE_TEXT(ranges("default"), " 0-11 1-2 3-4 5-6 7-8 9-11");
        QCOMPARE(figure(text, "peak-bytes"), 32U + 32U + 1U);
    }

    void countsEachBufferOnce_data() {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("peak");
        const QString scheduled = ", is_scheduled=true";
        QTest::newRow("elementwise results reuse")
            << scheduled << "a = f32[100] sine(x)  ROOT b = f32[100] cosine(a)" << 800;
        QTest::newRow("a reversal cannot")
            << scheduled << "a = f32[100] sine(x)  ROOT b = f32[100] reverse(a)" << 1200;
        QTest::newRow("nor can a fusion that reverses")
            << scheduled
            << "a = f32[100] sine(x)  ROOT b = f32[100] fusion(a), calls={ p = f32[100] "
               "parameter(0)  ROOT n = f32[100] add(p, f32[100] reverse(p)) }"
            << 1200;
        QTest::newRow("a donated argument")
            << scheduled + ", input_output_alias={ {}: (0, {}, may-alias) }"
            << "ROOT a = f32[100] sine(x)" << 400;
        QTest::newRow("an update in place")
            << scheduled << "a = f32[200] pad(x, x)  ROOT b = f32[200] dynamic-update-slice(a, x)"
            << 1200;
        QTest::newRow("a declared alias")
            << scheduled
            << "a = f32[200] pad(x, x)  ROOT b = (s8[1], f32[200]) custom-call(x, a), "
               "output_to_operand_aliasing={{1}: (1, {})}"
            << 1201;
        QTest::newRow("tiles") << scheduled
                               << "ROOT a = bf16[3,130]{1,0:T(8,128)(2,1)} custom-call(x)"
                               << 400 + 8 * 256 * 2;
        QTest::newRow("tiles, column-major")
            << scheduled << "ROOT a = f32[3,130]{0,1:T(8,128)} custom-call(x)"
            << 400 + 136 * 128 * 4;
        QTest::newRow("a tiled scalar")
            << scheduled << "ROOT a = s32[]{:T(256)} custom-call(x)" << 400 + 1024;
        QTest::newRow("the host's memory")
            << scheduled << "ROOT a = f32[100]{0:S(5)} copy(x)" << 400;
        QTest::newRow("an operand in flight")
            << scheduled
            << "a = f32[100] sine(x)  s = (f32[100], f32[400]) all-gather-start(a)  b = f32[1000] "
               "custom-call(x)  d = f32[400] all-gather-done(s)  ROOT c = f32[0] custom-call(d)"
            << 400 + 400 + 1600 + 4000;
        QTest::newRow("unscheduled, an argument is not updated")
            << "" << "ROOT b = f32[100] dynamic-update-slice(x, x)" << 800;
    }
    void countsEachBufferOnce() {
        QFETCH(QString, header);
        QFETCH(QString, body);
        QFETCH(int, peak);
        const QString text =
            "HloModule m" + header + "\nENTRY e { x = f32[100] parameter(0)\n" + body + " }";
        QCOMPARE(figure(text.toStdString(), "peak-bytes"), static_cast<std::uint64_t>(peak));
    }

    void eachCallOfOneComputationHasItsOwnResult() {
        const std::string text = R"(HloModule m
grow { v = f32[] parameter(0)  ROOT big = f32[100] custom-call(v) }
ENTRY e { x = f32[] parameter(0)
  a = f32[100] call(x), to_apply=grow  b = f32[100] call(x), to_apply=grow  ROOT r = tuple(a, b) })";
        QCOMPARE(figure(text, "peak-bytes"), 804U);
        QVERIFY(summaryOf(test::Solved(text, {.analysis = "memory"}))
                    .headline.starts_with("An estimated"));
    }

    void aSecondCallNeedsItsTemporariesToo() {
        const auto module = [](const char* second) {
            const std::string body = " { v = f32[] parameter(0)  big = f32[100] custom-call(v)  "
                                     "ROOT s = f32[] custom-call(big) }\n";
            return "HloModule m\nf" + body + "clone" + body +
                   "ENTRY e { x = f32[] parameter(0)  a = f32[] call(x), to_apply=f"
                   "  kept = f32[200] custom-call(a)  b = f32[] call(x), to_apply=" +
                   second + "  ROOT r = tuple(kept, b) }";
        };
        QCOMPARE(figure(module("clone"), "peak-bytes"), 1208U);
        QCOMPARE(figure(module("f"), "peak-bytes"), 1208U);
    }

    void creditsAResidualToTheLineThatComputedIt() {
        const test::Solved solved(test::scanGradient(), {.analysis = "memory"});
        const Summary summary = summaryOf(solved);
        COMPARE_TEXT(summary.headline, "47.0 MiB at the peak, in the forward scan.");
        COMPARE_TEXT(summary.detail, "85% is kept from the forward scan for the gradient.");
        const SummaryTable& lines = summary.tables.front();
        QCOMPARE(solved.program->source(lines.rows[0].operation).line, 7U);
        QCOMPARE(std::get<std::uint64_t>(lines.field(0, 1)), 38U << 20U);
        QCOMPARE(solved.program->source(lines.rows[1].operation).line, 8U);
        COMPARE_TEXT(solved.program->id(summary.transfers.front().from), "weights");
        COMPARE_TEXT(solved.program->id(summary.transfers.front().to), "score");
        COMPARE_TEXT(summary.charts.front().spans.back().title, "backward scan");

        const Answer answer = explain(
            solved.history, {summary.focusCell, solved.history.horizonAt(solved.trace.end())});
        std::string story;
        for (const Cause& cause : hlo_memory::retell(solved.history, {&answer, 1})) {
            story += fmt::format("{} {}\n", cause.position.value_or(0), cause.text);
        }
        COMPARE_TEXT(story, "3 Made, empty, before the forward scan.\n"
                            "20 Each turn stores the `exp` of line 7 in it.\n"
                            "34 The backward scan reads it, for the gradient of line 7.\n"
                            "39 Freed when the backward scan ends.\n");
    }

    void estimatesArithmeticOverAllTurns() {
        // The forward scan's length is read from its counter, and the backward one's from XLA's
        // note.
        constexpr std::uint64_t square = std::uint64_t{1024} * 1024;
        constexpr std::uint64_t state = square / 4;
        QCOMPARE(figure(test::scanGradient(), "flops"),
                 8 * (2 * square * 256 + square + state + 2) + 8 * (2 * state) + 2 * state);
        QCOMPARE(figure(R"(ENTRY e { x = f32[2,8,8,3] parameter(0)  k = f32[3,3,3,16] parameter(1)
  ROOT c = f32[2,8,8,16] convolution(x, k), window={size=3x3}, dim_labels=b01f_01io->b01f })",
                        "flops"),
                 2U * (2 * 8 * 8 * 16) * 27);
    }

    void showsWhatXlaAllocatedOnlyForTheSameModule() {
        const QTemporaryDir directory;
        const auto write = [&](const char* name, const char* text) {
            QFile file(directory.filePath(name));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) > 0);
        };
        const auto footnote = [&](const char* report) {
            write("m-buffer-assignment.txt", report);
            test::Solved solved(
                "HloModule m, is_scheduled=true\nENTRY e { ROOT x = f32[256] parameter(0) }",
                {.analysis = "memory"});
            dynamic_cast<hlo::Module&>(*solved.program).origin.path =
                directory.filePath("m.txt").toStdString();
            return summaryOf(solved).footnote;
        };
        COMPARE_TEXT(footnote("allocation 0: size 1280, parameter 0:\n value: <1 x @0> "
                              "(size=1024,offset=0): f32[256]\n"),
                     "XLA allocates 1.25 KiB for it, of which 256 B is padding and gaps.");
        COMPARE_TEXT(footnote("allocation 0: size 64, parameter 0:\n value: <1 x @0> "
                              "(size=64,offset=0): f32[16]\n"),
                     "");
    }

    void aPinnedRangeChangesThePeak() {
        const std::string text = "HloModule m, is_scheduled=true\nENTRY e { x = f32[1] "
                                 "parameter(0)  a = f32[100] pad(x, x)"
                                 "  b = f32[1] slice(a)  ROOT c = f32[100] pad(b, b) }";
        QCOMPARE(figure(text, "peak-bytes"), 408U);
        QCOMPARE(summaryOf(test::Solved(text, {.analysis = "memory", .pins = {"a=1-4"}}))
                     .figures.front()
                     .value,
                 808U);
    }

private:
    static Summary summaryOf(const test::Solved& solved) {
        Summary summary;
        hlo_memory::summarise(solved.history, summary);
        return summary;
    }

    static std::uint64_t figure(const std::string& text, std::string_view name) {
        const Summary summary = summaryOf(test::Solved(text, {.analysis = "memory"}));
        const auto found = std::ranges::find(summary.figures, name, &Figure::name);
        return found == summary.figures.end() ? UINT64_MAX : found->value;
    }
};

FIXSCOPE_TEST(HloMemoryTest)
#include "hlo_memory_test.moc"
