#include "core/analyses/hlo/dead_work.h"
#include "core/analyses/hlo/memory/checks.h"
#include "core/analyses/registry.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/hlo_programs.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace fixscope;

class HloChecksTest : public QObject {
    Q_OBJECT

private slots:
    void reportsADeadChainOnceAtItsEnd() {
        const std::string text =
            readFile(test::projectFile("resources/examples/dead-loop-state.hlo"));
        COMPARE_TEXT(found(text, "liveness"), "dead-loop-element loop 16384\n");
        const test::Solved solved(text);
        const Finding first = hlo_liveness::check.find(solved.history).front();
        COMPARE_TEXT(first.message,
                     "`loop{2}` (f32[1024], 4 KiB) is carried by the loop, but never "
                     "needed; 3 more instructions run only for it");
        COMPARE_TEXT(solved.trace.partOf(solved.trace.cells[first.cause].anchor), "{2}");

        COMPARE_TEXT(
            found(
                R"(ENTRY e { x = f32[8] parameter(0)  y = f32[2] parameter(1)  z = f32[4] parameter(2)
  a = f32[2] sine(y)  b = f32[2] cosine(a)  packed = tuple(b)  taken = get-tuple-element(packed), index=0
  ROOT r = f32[8] negate(x) })",
                "liveness"),
            "unused-parameter z 16\ndead-instruction b 16\n");
    }

    void findsWasteInFusions() {
        const std::string text = R"(HloModule m
kernel { p = f32[8] parameter(0)  q = f32[2] parameter(1)  spare = f32[4] parameter(2)
  n = f32[2] negate(q)  ROOT both = tuple(p, n) }
ENTRY e { x = f32[8] parameter(0)  y = f32[2] parameter(1)  z = f32[4] parameter(2)
  f = fusion(x, y, z), calls=kernel
  ROOT used = get-tuple-element(f), index=0 })";
        COMPARE_TEXT(found(text, "liveness"),
                     "unused-fusion-parameter spare 16\nunused-fusion-output f 8\n");
    }

    void advisesDroppingNothingThatIsFreeKeptOrAliased() {
        const std::string text = R"(HloModule m, input_output_alias={ {0}: (2, {}, may-alias) }
orphan { ROOT o = f32[] sine(f32[] constant(1)) }
first_of { a = f32[] parameter(0)  ROOT b = f32[] parameter(1) }
kernel { p = f32[8] parameter(0)  room = f32[8] parameter(1)  ROOT n = f32[8] negate(p) }
ENTRY e { x = f32[] parameter(0)  v = f32[8] parameter(1)  lent = f32[8] parameter(2)  store = f32[8] parameter(3)
  probe = f32[8] custom-call(f32[8] sine(v)), custom_call_target="probe",
    frontend_attributes={xla_allow_dce_side_effecting_op="false"}
  hint = f32[8] custom-call(v), custom_call_target="Sharding"
  view = f32[2,4] bitcast(v)
  f = f32[8] fusion(v, store), calls=kernel, output_to_operand_aliasing={{}: (1, {})}
  called = f32[] call(x, x), to_apply=first_of
  least = f32[] reduce(x, called), to_apply=first_of
  ROOT r = tuple(f, least) })";
        COMPARE_TEXT(found(text, "liveness"), "");
    }

    void advisesRecomputingAndDonatingUntilThatIsDone() {
        const test::Solved solved(test::scanGradient(), {.analysis = "memory"});
        const std::vector<Finding> findings = hlo_memory::check.find(solved.history);
        QCOMPARE(findings.size(), 2U);
        COMPARE_TEXT(
            findings[0].message,
            "the forward scan keeps 40.0 MiB for the gradient, of which its carry is 8.00 MiB");
        COMPARE_TEXT(
            findings[0].advice,
            "Recompute `block` with `jax.checkpoint`. That frees about 28.0 MiB at the peak.");
        QCOMPARE(solved.program->source(findings[0].operation).line, 7U);
        COMPARE_TEXT(findings[1].message,
                     "`params` is returned updated but not donated, so 1.00 MiB is held twice");
        COMPARE_TEXT(found(test::scanGradient(true, true), "memory"), "");
    }

    void aGradientIsNoUpdateOfItsArgument() {
        COMPARE_TEXT(found(R"(ENTRY e { w = f32[1024,1024] parameter(0)
  ROOT g = f32[1024,1024] dot(w, w), lhs_contracting_dims={1}, rhs_contracting_dims={0} })",
                           "memory"),
                     "");
    }

    void costsCountFromOneMebibyte() {
        const auto module = [](int rows) {
            return fmt::format(R"(HloModule m, is_scheduled=true
ENTRY e {{ part = f32[1,1024] parameter(0)  table = f32[{0},1024] constant({{...}})
  whole = f32[{0},1024] all-gather(part), dimensions={{0}}
  y = f32[{0},1024] add(whole, table)  same = f32[{0},1024] copy(y)  ROOT r = tuple(y, same) }})",
                               rows);
        };
        COMPARE_TEXT(
            found(module(256), "memory"),
            "large-constant table 1048576\nlarge-all-gather whole 1048576\ncopy same 1048576\n");
        COMPARE_TEXT(found(module(255), "memory"), "");
    }

    void groupsTheCopiesOfALoopByCause() {
        const std::string text = R"(HloModule m, is_scheduled=true
test { c = (f32[1024,256], f32[]) parameter(0)  ROOT go = pred[] constant(true) }
body { s = (f32[1024,256], f32[]) parameter(0)
  cache = get-tuple-element(s), index=0  x = get-tuple-element(s), index=1
  old = f32[1024,256] copy(cache)  fresh = f32[1024,256] copy(old)
  new = f32[1024,256] dynamic-update-slice(fresh, x)  y = f32[] custom-call(old)
  ROOT t = tuple(new, y) }
ENTRY e { z = f32[] parameter(0)  blank = f32[1024,256] broadcast(z)  first = tuple(blank, f32[] copy(z))
  ROOT loop = (f32[1024,256], f32[]) while(first), condition=test, body=body,
    backend_config={"known_trip_count":{"n":"10"}} })";
        COMPARE_TEXT(found(text, "memory"), "copy-in-loop old 20971520\n");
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
