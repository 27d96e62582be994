#include "core/analyses/framework/dense/problem.h"
#include "core/debug/narrator.h"
#include "core/teaching/block_story.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace fixscope;

namespace {

constexpr const char* countingBril = R"(@main {
    i: int = const 0; one: int = const 1; n: int = const 10;
    .loop: more: bool = lt i n; br more .body .exit;
    .body: i: int = add i one; jmp .loop;
    .exit: print i; })";

constexpr const char* countingSpirv = R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %type = OpTypeFunction %void %uint
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %ten = OpConstant %uint 10
    %main = OpFunction %void None %type
    %n = OpFunctionParameter %uint
    %entry = OpLabel
    %twice = OpIAdd %uint %n %n
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %uint %zero %entry %next %body
    %more = OpULessThan %bool %i %ten
    OpBranchConditional %more %body %exit
    %body = OpLabel
    %next = OpIAdd %uint %i %one
    OpBranch %loop
    %exit = OpLabel
    %again = OpIAdd %uint %n %n
    OpReturn
    OpFunctionEnd)";

std::string factOf(const std::string& text, const std::string& analysis, std::string_view block,
                   const std::string& rules = "default") {
    return test::Solved(text, {.analysis = analysis, .rules = rules}).fact(block);
}

} // namespace

class ClassicTest : public QObject {
    Q_OBJECT

private slots:
    void aFunctionThatNeverReturnsHasLiveVariables() {
        COMPARE_TEXT(factOf("@f(x: int) { .l: print x; jmp .l; }", "liveness", "l"), "in x; out x");
    }

    void setWritesTheShadowThatGetReads() {
        const std::string text = "@f(y: int) { .a: set x y; .b: x: int = get; print x; }";
        COMPARE_TEXT(factOf(text, "liveness", "a"), "in y; out x'");
        COMPARE_TEXT(factOf(text, "liveness", "a", "upstream"), "in x y; out");
    }

    void aPhiReadsOnItsEdge() {
        const std::string text = "@f(c: bool, x: int, y: int) { br c .a .b; .a: jmp .j; .b:"
                                 " .j: z: int = phi x .a y .b; print z; }";
        COMPARE_TEXT(factOf(text, "liveness", "a"), "in x; out x");
        COMPARE_TEXT(factOf(text, "liveness", "j"), "in; out");
        COMPARE_TEXT(factOf(text, "liveness", "a", "upstream"), "in x y; out x y");
    }

    void theBoundaryHoldsEvenIfTheEntryIsInALoop() {
        const std::string text = "@f(n: int) { .top: m: int = add n n; jmp .top; }";
        COMPARE_TEXT(factOf(text, "available-expressions", "top"), "in; out add(n,n)");
        COMPARE_TEXT(factOf(text, "reaching-definitions", "top"), "in m n; out m n");
        COMPARE_TEXT(factOf(text, "dominators", "top"), "in; out top");
    }

    void codeThatCannotRunSpoilsOnlyUpstream() {
        const std::string text =
            "@f(n: int) { m: int = add n n; jmp .j; .dead: n: int = id m; .j: }";
        COMPARE_TEXT(factOf(text, "available-expressions", "j"), "in add(n,n); out add(n,n)");
        COMPARE_TEXT(factOf(text, "available-expressions", "j", "upstream"), "in; out");
        COMPARE_TEXT(factOf(text, "dominators", "dead"), "");
        COMPARE_TEXT(factOf(text, "intervals", "dead"), "in unreached; out unreached");
    }

    void wideningAndNarrowingCanBeSwitchedOff() {
        for (const auto& [rules, exit, widenings, narrowings] :
             {std::tuple{"default", "in i=[10,10]", 1, 1},
              {"no-narrowing", "in i=[10,+inf]", 1, 0},
              {"no-widening", "in i=[10,10]", 0, 0}}) {
            const test::Solved solved(countingBril, {.analysis = "intervals", .rules = rules});
            const auto uses = [&](std::string_view rule) {
                return std::ranges::count(solved.trace.updates, rule,
                                          [](const Update& update) { return update.rule->name; });
            };
            QVERIFY(solved.fact("exit").starts_with(exit));
            QCOMPARE(uses("widened"), widenings);
            QCOMPARE(uses("narrowed"), narrowings);
        }
    }

    void anInnerLoopKeepsTheOuterBound() {
        const std::string text = R"(@f(c: bool) { i: int = const 0; one: int = const 1;
            .outer: copy: int = id i; n: int = const 5; more: bool = lt copy n; br more .inner .exit;
            .inner: br c .inner .next;
            .next: i: int = add i one; jmp .outer; .exit: })";
        QVERIFY(factOf(text, "intervals", "inner").starts_with("in c=[0,1] copy=[0,4] i=[0,4]"));
    }

    void spirvHasThemAll() {
        COMPARE_TEXT(factOf(countingSpirv, "liveness", "%body"), "in %i %n; out %n %next");
        COMPARE_TEXT(factOf(countingSpirv, "dominators", "%exit"),
                     "in %entry %loop; out %entry %exit %loop");
        COMPARE_TEXT(factOf(countingSpirv, "reaching-definitions", "%entry"),
                     "in %n; out %n %twice");
        QVERIFY(factOf(countingSpirv, "available-expressions", "%exit")
                    .starts_with("in OpIAdd(%uint,%n,%n) OpULessThan(%bool,%i,%ten);"));
        QVERIFY(factOf(countingSpirv, "intervals", "%exit").starts_with("in %i=[10,10]"));
    }

    void aStepIsToldInWords() {
        const test::Solved solved(countingBril, {.analysis = "liveness"});
        COMPARE_TEXT(
            Narrator(solved.history).tell(3),
            "What is live into any successor is live out of .loop: {i, one}. Going up, each "
            "assignment ends a life and each read starts one: .loop in is {i, n, one}.");
    }

    void aBlockCanBeOpened() {
        const test::Solved solved(countingBril, {.analysis = "liveness"});
        const auto& problem = dynamic_cast<const dense::Problem&>(solved.trace.mainDomain());
        const BlockId loop(1);
        const Value out =
            solved.trace.finalValues[solved.history.cellsOf(solved.program->label(loop))[1]];
        COMPARE_TEXT(problem.formula(loop, out, 80).withValues, "{i, n} ∪ ({i, n, one} − {more})");
        std::string changes;
        for (const dense::Change& change : problem.changesWithin(loop, out)) {
            changes += fmt::format("{} -{} +{};", solved.program->mnemonic(change.operation),
                                   fmt::join(change.removed, ""), fmt::join(change.added, ""));
        }
        COMPARE_TEXT(changes, "br - +more;lt -more +;");
    }

    void theAddressOfALocalNeedsNoRegister() {
        const test::Solved solved(R"(%void = OpTypeVoid
            %int = OpTypeInt 32 1
            %pointer = OpTypePointer Function %int
            %type = OpTypeFunction %void %int
            %main = OpFunction %void None %type
            %n = OpFunctionParameter %int
            %entry = OpLabel
            %local = OpVariable %pointer Function
            OpBranch %next
            %next = OpLabel
            OpStore %local %n
            OpReturn
            OpFunctionEnd)",
                                  {.analysis = "liveness"});
        COMPARE_TEXT(solved.fact("%next"), "in %local %n; out");
        QCOMPARE(findPeak(solved.history, FunctionId(0), solved.trace.end()).registers, 1U);
    }

    void factsCanBePinned() {
        const test::Solved live(countingBril,
                                {.analysis = "liveness", .pins = {"exit out={more, n}"}});
        COMPARE_TEXT(live.fact("exit"), "in i more n; out more n");
        const test::Solved bounds(countingBril,
                                  {.analysis = "intervals", .pins = {"b1 out=i=[2,2] n=4 one=1"}});
        QVERIFY(bounds.fact("body").starts_with("in i=[2,3]"));
    }

    /// Loops in a row, all in one loop, with a variable each: the shape that starves a worklist.
    void stepsGrowLinearly() {
        constexpr std::uint32_t loops = 400;
        std::string text = "@f(c: bool) { .top: ";
        for (std::uint32_t loop = 0; loop < loops; ++loop) {
            text += fmt::format(".h{0}: br c .b{0} .e{0}; .b{0}: v{0}: bool = not c; jmp .h{0};"
                                ".e{0}: print v{0};",
                                loop);
        }
        text += "br c .top .end; .end: }";
        for (const char* analysis :
             {"liveness", "reaching-definitions", "dominators", "intervals"}) {
            const test::Solved solved(text, {.analysis = analysis});
            QVERIFY(solved.trace.converged);
            QVERIFY2(solved.trace.end() < 8 * solved.program->blocks.size(), analysis);
        }
    }
};

FIXSCOPE_TEST(ClassicTest)
#include "classic_test.moc"
