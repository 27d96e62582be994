#include "core/analyses/hlo/checks.h"
#include "core/analyses/registry.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace fixscope;

class HloChecksTest : public QObject {
    Q_OBJECT

private slots:
    void findsWasteInALoop() {
        const std::string text =
            readFile(test::projectFile("resources/examples/dead-loop-state.hlo"));
        COMPARE_TEXT(found(text, "liveness"), "dead-loop-element loop 4096\n"
                                              "dead-instruction travelled 0\n"
                                              "dead-instruction length 4096\n"
                                              "dead-instruction next_travelled 4096\n"
                                              "dead-instruction none 4\n"
                                              "dead-instruction zeros 4096\n");
        COMPARE_TEXT(found(text, "dataflow"), "invariant-loop-element loop 4096\n");

        const test::Solved solved(text);
        const Finding first = hloLivenessCheck.find(solved.history).front();
        COMPARE_TEXT(first.message,
                     "%loop{2} (f32[1024], 4 KiB) is carried by the loop, but never needed");
        COMPARE_TEXT(solved.trace.partOf(solved.trace.cells[first.cause].anchor), "{2}");
    }

    void findsWasteInFusionsAndCopies() {
        const std::string text = R"(HloModule m
orphan { ROOT o = f32[] constant(1) }
first_of { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT same = f32[] copy(a) }
kernel { p = f32[8] parameter(0)  q = f32[2] parameter(1)
  reordered = f32[8] copy(p)
  least = f32[] reduce(reordered, f32[] constant(0)), to_apply=first_of
  ROOT both = tuple(least, q) }
ENTRY e { x = f32[8] parameter(0)  y = f32[2] parameter(1)  m = f32[2,3]{1,0} parameter(2)
  f = fusion(x, y), calls=kernel
  turned = f32[2,3]{0,1} copy(m)
  used = get-tuple-element(f), index=0
  ROOT r = tuple(used, turned) })";
        COMPARE_TEXT(found(text, "liveness"), "unused-computation o 0\n"
                                              "unused-fusion-parameter q 8\n"
                                              "unused-parameter y 8\n"
                                              "unused-fusion-output f 8\n");
        COMPARE_TEXT(found(text, "dataflow"), "copy turned 24\n");
    }

    void twoCallsOfOneComputationAreNotOneValue() {
        const std::string text = R"(HloModule m
step { v = f32[] parameter(0)  ROOT n = f32[] sine(v) }
test { c = (f32[], f32[2], f32[4], f32[4]) parameter(0)  ROOT go = pred[] constant(true) }
body { s = (f32[], f32[2], f32[4], f32[4]) parameter(0)
  old = get-tuple-element(s), index=0  kept = get-tuple-element(s), index=1
  left = get-tuple-element(s), index=2  right = get-tuple-element(s), index=3
  new = call(old), to_apply=step
  ROOT t = tuple(new, kept, right, left) }
ENTRY e { x = f32[] parameter(0)  y = f32[] parameter(1)
  a = call(x), to_apply=step  b = call(y), to_apply=step
  first = tuple(a, a, a, b)
  ROOT loop = (f32[], f32[2], f32[4], f32[4]) while(first), condition=test, body=body })";
        COMPARE_TEXT(found(text, "dataflow"), "invariant-loop-element loop 8\n");
    }

    void blamesNoParameterThatCannotBeDropped() {
        const std::string text = R"(HloModule m
orphan { unread = f32[] parameter(0)  ROOT o = token[] outfeed(f32[] constant(1), after-all()) }
first_of { a = f32[] parameter(0)  ROOT b = f32[] parameter(1) }
ENTRY e { x = f32[] parameter(0)
  called = f32[] call(x, x), to_apply=first_of
  ROOT least = f32[] reduce(x, called), to_apply=first_of })";
        COMPARE_TEXT(found(text, "liveness"), "unused-computation o 0\n");
    }

private:
    static std::string found(const std::string& text, const std::string& analysis) {
        const test::Solved solved(text, {.analysis = analysis});
        const Check& check = *findAnalysis(*solved.program, analysis).check;
        std::string lines;
        for (const Finding& finding : check.find(solved.history)) {
            lines += fmt::format("{} {} {}\n", finding.kind, solved.program->id(finding.operation),
                                 finding.weight);
        }
        return lines;
    }
};

FIXSCOPE_TEST(HloChecksTest)
#include "hlo_checks_test.moc"
