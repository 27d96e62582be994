#include "core/ir/lookup.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <algorithm>

using namespace fixscope;

class HloDataflowTest : public QObject {
    Q_OBJECT

private slots:
    void makesAPhiAndThenPrunesIt() {
        const test::Solved solved(example("dead-loop-state"), rules("default"));
        COMPARE_TEXT(solved.fact("loop{1}"), "phi loop{1}");
        COMPARE_TEXT(solved.fact("weights{}"), "forwards old{1}");
        COMPARE_TEXT(solved.fact("rate{}"), "forwards rates{}");

        const CellId cell = solved.history.cellsOf(findOperation(*solved.program, "old")).back();
        const Domain& domain = *solved.trace.cells[cell].domain;
        std::string states;
        for (const UpdateId id : solved.history.updatesOf(cell)) {
            const Update& update = solved.trace.updates[id];
            states += update.changed() ? domain.text(update.after, ValueStyle::upTo(24)) + ' ' : "";
        }
        COMPARE_TEXT(states, "phi rates{} ");
        const std::vector<Link> links = domain.links(solved.trace.finalValues[cell]);
        QCOMPARE(links.size(), 1U);
        QCOMPARE(links[0].operation, findOperation(*solved.program, "rates"));
    }

    void prunesAWebThatOneValueEnters() {
        const auto module = [](const std::string& entering) {
            return R"(HloModule m
c { p = (f32[], f32[]) parameter(0)  ROOT go = pred[] constant(true) }
swap { q = (f32[], f32[]) parameter(0)
  u = get-tuple-element(q), index=0
  v = get-tuple-element(q), index=1
  ROOT r = tuple(v, u) }
left { ROOT l = f32[] parameter(0) }
right { n = negate(f32[] parameter(0)) }
ENTRY e { x = f32[] parameter(0)
  either = conditional(pred[] parameter(1), x, x), true_computation=left, false_computation=right
  ROOT w = while(tuple()" +
                   entering + ", " + entering + ")), condition=c, body=swap }";
        };
        COMPARE_TEXT(both(module("x"), "w{0}"), "forwards x{} | forwards x{}");
        COMPARE_TEXT(both(module("either"), "w{0}"), "forwards either{} | phi w{0}");
        COMPARE_TEXT(both(module("x"), "l{}"), "forwards x{} | forwards x{}");
    }

    void mixesTheCallersOfOneComputation() {
        const std::string text = R"(HloModule m
same { ROOT p = f32[] parameter(0) }
branch { ROOT q = f32[] parameter(0) }
ENTRY e { b = f32[] parameter(0)  a = f32[] parameter(1)
  first = call(b), to_apply=same
  second = call(a), to_apply=same
  ROOT c = conditional(s32[] parameter(2), first), branch_computations={branch} })";
        COMPARE_TEXT(both(text, "first{}"), "forwards a{} b{} | forwards a{} b{}");
        COMPARE_TEXT(both(text, "q{}"), "phi q{} | phi q{}");
        COMPARE_TEXT(both(text, "c{}"), "forwards q{} | forwards q{}");
    }

    void forwardsThroughTransfers() {
        const std::string text = R"(HloModule m
ENTRY e { x = f32[] parameter(0)  t = token[] after-all()
  moved = f32[] copy-done((f32[], f32[], u32[]) copy-start(x))
  sent = send(x, t)
  shallow = copy(tuple(x))
  begun = ((f32[], token[]), f32[], s32[]) custom-call-start(x, t) })";
        const test::Solved solved(text, rules("upstream"));
        COMPARE_TEXT(solved.fact("copy-start.anon{1}"), "forwards x{}");
        COMPARE_TEXT(solved.fact("moved{}"), "forwards copy-start.anon{0}");
        COMPARE_TEXT(solved.fact("sent{0}"), "forwards x{}");
        COMPARE_TEXT(solved.fact("shallow{}"), "defines shallow{}");
        COMPARE_TEXT(solved.fact("shallow{0}"), "forwards x{}");
        COMPARE_TEXT(both(text, "begun{0,1}"), "forwards t{} | forwards");
    }

    void acceptsBothContextsOnlyByDefault() {
        const std::string text = R"(HloModule m
f { ROOT p = f32[] parameter(0) }
ENTRY e { x = f32[] parameter(0)  m = f32[] map(x), to_apply=f
  ROOT c = call(m), to_apply=f })";
        COMPARE_TEXT(test::Solved(text, rules("default")).fact("c{}"), "forwards m{} p{}");
        QVERIFY_THROWS_EXCEPTION(InputError, test::Solved(text, rules("upstream")));
    }

    void followsAPin() {
        const test::Solved solved(example("dead-loop-state"),
                                  {.analysis = "dataflow", .pins = {"new{1}=guess{}"}});
        COMPARE_TEXT(solved.fact("answer{}"), "forwards guess{}");
    }

    void followsWhatAnAsynchronousCallBindsLate() {
        const auto module = [](const std::string& stages) {
            return R"(HloModule m
second { p = f32[] parameter(0)  ROOT q = f32[] parameter(1) }
ENTRY e { x = f32[] parameter(0)  z = f32[] parameter(1)  y = f32[] bitcast(z) )" +
                   stages + " }";
        };
        for (const char* stages : {R"(s = ((f32[]), (), s32[]) call-start(x), to_apply=second
                u = ((f32[], f32[]), f32[], s32[]) call-update(s, y)  d = f32[] call-done(u))",
                                   R"(s = ((), (), s32[]) async-start(), calls=second
                u = ((f32[], f32[]), (), s32[]) async-update(s, x, y)  d = f32[] async-done(u))"}) {
            for (const char* name : {"default", "phi-2018-fixed"}) {
                const test::Solved solved(module(stages), rules(name));
                COMPARE_TEXT(solved.fact("p{}"), "forwards x{}");
                COMPARE_TEXT(solved.fact("u{0,1}"), "forwards z{}");
                COMPARE_TEXT(solved.fact("d{}"), "forwards z{}");
            }
        }
        // A late operand that is taken from the call's own result must not close a cycle.
        const test::Solved circular(
            module(R"(s = ((f32[]), f32[], s32[]) async-start(x), calls=second
            own = get-tuple-element(s), index=1
            u = ((f32[], f32[]), f32[], s32[]) async-update(s, own)  d = f32[] async-done(u))"),
            rules("default"));
        COMPARE_TEXT(circular.fact("d{}"), "forwards s{1}");
    }

    void aSelectOfTuplesForwardsBoth() {
        const test::Solved solved(R"(HloModule m
ENTRY e { c = pred[] parameter(0)  x = f32[] parameter(1)  y = f32[] parameter(2)
  plain = f32[] select(c, x, y)
  ROOT chosen = (f32[]) tuple-select(c, tuple(x), tuple(y)) })",
                                  rules("default"));
        COMPARE_TEXT(solved.fact("chosen{0}"), "forwards x{} y{}");
        COMPARE_TEXT(solved.fact("plain{}"), "defines plain{}");
    }

    void aBufferIsOnePosition() {
        const test::Solved solved(R"(HloModule m
ENTRY e { x = f32[2] parameter(0)
  b = b(f32[2]{0}) custom-call(x), custom_call_target="Pin"
  ROOT both = (b(f32[2]{0}), b(f32[2]{0})) tuple(b(f32[2]{0}) b, b) })",
                                  rules("default"));
        COMPARE_TEXT(solved.fact("both{1}"), "forwards b{}");
        COMPARE_TEXT(solved.program->caption(findOperation(*solved.program, "b")),
                     "b(f32[2]) · 8 B");
    }

    void oscillatesUnderTheRulesOf2018() {
        const test::Solved broken(example("endless-phi"), rules("phi-2018"));
        QCOMPARE(broken.trace.stop, Stop::Cycle);
        const auto fault = std::ranges::find_if(broken.trace.updates, [&](const Update& update) {
            return broken.trace.breaksMonotonicity(update);
        });
        QVERIFY(fault != broken.trace.updates.end());
        COMPARE_TEXT(fault->rule->name, "discards-phi");

        const test::Solved fixed(example("endless-phi"), rules("phi-2018-fixed"));
        QVERIFY(fixed.trace.converged);
        QVERIFY(fixed.fact("wait{}").starts_with("forwards size{}#"));
        COMPARE_TEXT(both(example("endless-phi"), "wait{}"), "forwards size{} | forwards size{}");
    }

private:
    static std::string example(const std::string& name) {
        return readFile(test::projectFile("resources/examples/" + name + ".hlo"));
    }
    static RunOptions rules(const std::string& name) {
        return {.analysis = "dataflow", .rules = name};
    }
    static std::string both(const std::string& text, std::string_view id) {
        return test::Solved(text, rules("default")).fact(id) + " | " +
               test::Solved(text, rules("upstream")).fact(id);
    }
};

FIXSCOPE_TEST(HloDataflowTest)
#include "hlo_dataflow_test.moc"
