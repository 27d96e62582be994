#include "core/debug/narrator.h"
#include "core/debug/why.h"
#include "core/ir/lookup.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace fixscope;

class HloLivenessTest : public QObject {
    Q_OBJECT

private slots:
    void findsDeadLoopState() {
        COMPARE_TEXT(both(example(), "loop{0}"), "live live");
        COMPARE_TEXT(both(example(), "loop{2}"), "dead dead");
        COMPARE_TEXT(both(example(), "loop{3}"), "live live");
        COMPARE_TEXT(both(example(), "length{}"), "dead dead");
        COMPARE_TEXT(both(example(), "zeros{}"), "dead dead");
        COMPARE_TEXT(both(example(), "state{1}"), "dead dead");
    }

    void seesThroughCalleesByDefault() {
        for (const std::string caller :
             {"call(t), to_apply=f", "fusion(t), kind=kLoop, calls=f",
              "conditional(which, t, t), true_computation=f, false_computation=f"}) {
            const std::string text = R"(HloModule m
f { p = (f32[], f32[]) parameter(0)
    u = get-tuple-element(p), index=0
    v = get-tuple-element(p), index=1
    ROOT r = tuple(v, u) }
ENTRY e { a = f32[] parameter(0)  b = f32[] parameter(1)  which = pred[] parameter(2)
    t = tuple(a, b)
    c = )" + caller + "\n ROOT out = get-tuple-element(c), index=0 }";
            COMPARE_TEXT(both(text, "a{}"), "dead live");
            COMPARE_TEXT(both(text, "u{}"), "dead live");
            COMPARE_TEXT(both(text, "b{}"), "live live");
            COMPARE_TEXT(both(text, "which{}"),
                         caller.starts_with("cond") ? "live live" : "dead dead");
        }
    }

    void keepsWhatRunsASideEffect() {
        const std::string text = R"(HloModule m
send_it { v = f32[] parameter(0)  ROOT o = token[] outfeed(v, token[] after-all()) }
outer { w = f32[] parameter(0)  inner = token[] call(w), to_apply=send_it  ROOT k = f32[] constant(0) }
ENTRY e { x = f32[] parameter(0)  y = f32[] parameter(1)
  unused = f32[] call(x), to_apply=outer
  begun = ((f32[]), f32[], s32[]) custom-call-start(y), custom_call_has_side_effect=true
  ended = f32[] custom-call-done(begun)
  ROOT r = f32[] constant(1) })";
        COMPARE_TEXT(both(text, "o{}"), "live live");
        for (const char* id : {"inner{}", "unused{}", "x{}", "begun{}", "ended{}", "y{}"}) {
            COMPARE_TEXT(both(text, id), "live dead");
        }
    }

    void awaitsASideEffectThatAnEarlierRoundStarted() {
        const auto module = [](const std::string& hasEffect) {
            return R"(HloModule m
finish { state = ((f32[]), f32[], s32[]) parameter(0)  ROOT ended = f32[] custom-call-done(state) }
ENTRY e { ROOT x = f32[] parameter(0)
  begun = ((f32[]), f32[], s32[]) custom-call-start(x), custom_call_has_side_effect=)" +
                   hasEffect + " waited = f32[] call(begun), to_apply=finish }";
        };
        for (const char* id : {"ended{}", "waited{}", "begun{2}"}) {
            COMPARE_TEXT(both(module("true"), id), "live dead");
            COMPARE_TEXT(both(module("false"), id), "dead dead");
        }
    }

    void keepsThePrefetchForTheNextRun() {
        const auto fact = [](const std::string& mark) {
            return both(R"(HloModule m
ENTRY e { weights = f32[8] parameter(0)
  early = (f32[8], f32[8], u32[]) copy-start(weights))" +
                            mark + R"(
  ROOT used = f32[8] copy-done(early)
  late = (f32[8], f32[8], u32[]) copy-start(weights)
  restored = f32[8] copy-done(late) })",
                        "late{0}");
        };
        COMPARE_TEXT(fact(", cross_program_prefetch_index=0"), "live dead");
        COMPARE_TEXT(fact(""), "dead dead");
    }

    void knowsWhichCollectivesHaveEffects() {
        const auto fact = [](const std::string& header, const std::string& attributes) {
            return both("HloModule m" + header + "\nENTRY e { ROOT x = f32[2] parameter(0)\n" +
                            "g = f32[4] all-gather(x)" + attributes + " }",
                        "g{}");
        };
        COMPARE_TEXT(fact("", ""), "dead dead");
        COMPARE_TEXT(fact("", ", channel_id=1"), "live live");
        COMPARE_TEXT(fact("", ", all_reduce_id=1"), "live live");
        COMPARE_TEXT(fact(", num_partitions=2", ", channel_id=1"), "dead dead");
        COMPARE_TEXT(fact(", num_partitions=2", ", constrain_layout=true"), "live live");
    }

    void theNewestArithmeticHasNoSideEffect() {
        for (const std::string unused : {"atan(x)", "mulhi(x, x)", "shuffle(x)"}) {
            COMPARE_TEXT(
                both("HloModule m\nENTRY e { ROOT x = f32[2] parameter(0) u = " + unused + " }",
                     "u{}"),
                "dead dead");
        }
    }

    void honoursTheMarkAgainstDce() {
        const auto marked = [](const std::string& value) {
            std::string text = example();
            return text.insert(text.find(", body="),
                               ", frontend_attributes={xla_disable_while_loop_dce=" + value + '}');
        };
        COMPARE_TEXT(both(marked("\"true\""), "length{}"), "live dead");
        COMPARE_TEXT(both(marked("\"false\""), "length{}"), "dead dead");
    }

    void followsLoopsInsideKernels() {
        std::string text = example();
        text.erase(text.find("ENTRY "), 6);
        text += "ENTRY e { x = f32[1024] parameter(0)  f = f32[1024] fusion(x, x), calls=descend }";
        COMPARE_TEXT(both(text, "next_count{}"), "live dead");
        COMPARE_TEXT(both(text, "length{}"), "dead dead");
    }

    void explainsTheLiveAndTheDead() {
        const test::Solved solved(example());
        const auto why = [&](const char* name) {
            const CellId cell = solved.history.cellsOf(findOperation(*solved.program, name))[0];
            const Answer answer =
                explain(solved.history, {cell, solved.history.horizonAt(solved.trace.end())});
            return Narrator(solved.history).fill(answer.rule->brief, cell, answer.update);
        };
        COMPARE_TEXT(why("answer"), "the module's result");
        COMPARE_TEXT(why("more"), "decides how often %loop runs");
        COMPARE_TEXT(why("length"), "needed only by %next_travelled{}");
        COMPARE_TEXT(why("next_travelled"), "needed only by %new{2}");
    }

    void reportsOneComputationFromTheWholeModule() {
        const test::Solved solved(example(), {.function = "one_step"});
        COMPARE_TEXT(solved.fact("next_weights{}"), "live");
        COMPARE_TEXT(solved.fact("loop{}"), "");
    }

    void spreadsFromAPin() {
        COMPARE_TEXT(test::Solved(example(), {.pins = {"loop{2}=live"}}).fact("length{}"), "live");
        COMPARE_TEXT(test::Solved(example(), {.pins = {"step{}=dead"}}).fact("rates{}"), "dead");
    }

private:
    static std::string example() {
        return readFile(test::projectFile("resources/examples/dead-loop-state.hlo"));
    }
    /// Under the default rules, and then the upstream ones.
    static std::string both(const std::string& text, std::string_view id) {
        return test::Solved(text).fact(id) + ' ' +
               test::Solved(text, {.rules = "upstream"}).fact(id);
    }
};

FIXSCOPE_TEST(HloLivenessTest)
#include "hlo_liveness_test.moc"
