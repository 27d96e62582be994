#include "core/support/error.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace fixscope;
using test::assembly;
using test::Solved;

class SpirvCcpTest : public QObject {
    Q_OBJECT

private slots:
    void aClosedEdgeKeepsAValueOutOfAPhi() {
        const std::string module = assembly(R"(OpBranch %head
            %head = OpLabel  %k = OpPhi %int %1i %entry %next %latch
            %same = OpIEqual %bool %k %1i  OpBranchConditional %same %latch %reset
            %reset = OpLabel  OpBranch %latch
            %latch = OpLabel  %next = OpPhi %int %k %head %2i %reset
            %x = OpLoad %int %varying  %more = OpSLessThan %bool %x %3i
            OpBranchConditional %more %head %end  %end = OpLabel)");
        for (const char* rules : {"default", "upstream"}) {
            const Solved solved(module, {"ccp", rules});
            COMPARE_TEXT(solved.fact("%k"), "constant 1");
            COMPARE_TEXT(solved.fact("%reset"), "unreached");
            COMPARE_TEXT(solved.fact("%end"), "reached");
        }
    }

    void aSwitchComparesTheWholeSelector() {
        const auto taken = [](const char* type, const char* selector, const char* first,
                              const char* second) {
            const Solved solved(assembly(
                fmt::format(
                    "OpSwitch %selector %other {} %first {} %second  %first = OpLabel OpReturn "
                    "%second = OpLabel OpReturn  %other = OpLabel",
                    first, second),
                fmt::format("%selector = {} %{} {}",
                            *selector != 0 ? "OpConstant" : "OpConstantNull", type, selector)));
            std::string reached;
            for (const char* block : {"%first", "%second", "%other"}) {
                reached += solved.fact(block) == "reached" ? block : "";
            }
            return reached;
        };
        COMPARE_TEXT(taken("char", "-1", "1", "-1"), "%second");
        COMPARE_TEXT(taken("uchar", "255", "255", "0"), "%first");
        COMPARE_TEXT(taken("short", "-300", "300", "44"), "%other");
        COMPARE_TEXT(taken("int", "", "1", "0"), "%second");
        COMPARE_TEXT(taken("long", "4294967297", "1", "4294967297"), "%second");
        COMPARE_TEXT(taken("ulong", "4294967296", "0", "1"), "%other");
    }

    void anUndefinedConditionOpensEveryEdge() {
        const Solved solved(
            assembly("OpBranchConditional %maybe %a %b %a = OpLabel OpReturn %b = OpLabel",
                     "%maybe = OpUndef %bool"));
        COMPARE_TEXT(solved.fact("%a") + ' ' + solved.fact("%b"), "reached reached");
    }

    void variablesAreFollowedByMember() {
        const std::string module = assembly(
            R"(%r = OpVariable %records Function  %i = OpVariable %local Function %1i
            %fresh = OpVariable %local Function   %unset = OpLoad %int %fresh
            %x = OpLoad %int %varying  OpStore %r %zeros
            %gain = OpAccessChain %local %r %0i  OpStore %gain %x
            %index = OpLoad %int %i  %at = OpAccessChain %local %r %1i %index  OpStore %at %3i
            %last = OpAccessChain %local %r %1i %1i  %three = OpLoad %int %last
            %mixed = OpLoad %record %r  OpStore %gain %2i  %whole = OpLoad %record %r
            %anywhere = OpAccessChain %local %r %1i %x  OpStore %anywhere %3i
            %still = OpLoad %int %last  %first = OpAccessChain %local %r %1i %0i
            %either = OpLoad %int %first  %kept = OpLoad %int %gain)",
            R"(%array = OpTypeArray %int %2i  %record = OpTypeStruct %int %array
            %records = OpTypePointer Function %record  %zeros = OpConstantNull %record)");
        const Solved solved(module);
        COMPARE_TEXT(solved.fact("%unset"), "varying");
        COMPARE_TEXT(solved.fact("%three"), "constant 3");
        COMPARE_TEXT(solved.fact("%mixed"), "varying");
        COMPARE_TEXT(solved.fact("%whole"), "constant {2, {0, 3}}");
        COMPARE_TEXT(solved.fact("%still"), "constant 3");
        COMPARE_TEXT(solved.fact("%either"), "varying");
        COMPARE_TEXT(solved.fact("%kept"), "constant 2");
        COMPARE_TEXT(Solved(module, {"ccp", "upstream"}).fact("%three"), "varying");
    }

    void callsAreKeptApart() {
        const std::string module = withAdder(R"(%a = OpVariable %local Function %1i
            %b = OpVariable %local Function %2i
            %first = OpFunctionCall %int %add %a %b  %second = OpFunctionCall %int %add %a %b
            %after = OpLoad %int %a)");
        const Solved solved(module);
        COMPARE_TEXT(solved.fact("%first"), "constant 2");
        COMPARE_TEXT(solved.fact("%after"), "constant 5");
        COMPARE_TEXT(solved.fact("%sum"), "varying");
        COMPARE_TEXT(solved.fact("%step"), "constant 2");

        const Solved alone(module, {.function = "add"});
        COMPARE_TEXT(alone.fact("%step"), "constant 2");
        COMPARE_TEXT(alone.fact("%after"), "");
    }

    void aVariablePassedTwiceIsNotFollowed() {
        const Solved solved(withAdder("%a = OpVariable %local Function %1i "
                                      "%result = OpFunctionCall %int %add %a %a"));
        COMPARE_TEXT(solved.fact("%result"), "varying");
    }

    void recursionIsNotFollowed() {
        const Solved solved(assembly(
            "%call = OpFunctionCall %void %again %1i  %seen = OpLoad %int %global",
            R"(%taker = OpTypeFunction %void %int  %private = OpTypePointer Private %int
               %global = OpVariable %private Private %0i)",
            {},
            R"(%again = OpFunction %void None %taker  %n = OpFunctionParameter %int  %in = OpLabel
               OpStore %global %n  %deeper = OpFunctionCall %void %again %2i  OpReturn OpFunctionEnd)"));
        COMPARE_TEXT(solved.fact("%n") + ' ' + solved.fact("%seen"), "varying varying");
    }

    void anExponentialTreeOfCallsSharesContexts() {
        std::string functions;
        for (int depth = 0; depth < 40; ++depth) {
            functions += fmt::format(
                R"(%f{0} = OpFunction %int None %giver  %in{0} = OpLabel
                %a{0} = OpFunctionCall %int %f{1}  %b{0} = OpFunctionCall %int %f{1}
                %sum{0} = OpBitwiseOr %int %a{0} %b{0}  OpReturnValue %sum{0}  OpFunctionEnd )",
                depth, depth + 1);
        }
        functions +=
            "%f40 = OpFunction %int None %giver %in = OpLabel OpReturnValue %3i OpFunctionEnd";
        const Solved solved(assembly("%top = OpFunctionCall %int %f0",
                                     "%giver = OpTypeFunction %int", {}, functions));
        COMPARE_TEXT(solved.fact("%top"), "constant 3");
    }

    void specializationConstantsVaryUntilSet() {
        const std::string module = assembly(
            "OpBranchConditional %many %slow %fast  %slow = OpLabel OpReturn  %fast = OpLabel",
            "%taps = OpSpecConstant %int 8  %many = OpSpecConstantOp %bool SGreaterThan %taps %3i",
            "OpDecorate %taps SpecId 4");
        COMPARE_TEXT(Solved(module).fact("%fast"), "reached");
        COMPARE_TEXT(Solved(module, {.specializations = {"4=2"}}).fact("%slow"), "unreached");
        COMPARE_TEXT(Solved(module, {.specializations = {"taps=9"}}).fact("%fast"), "unreached");
        for (const char* wrong : {"5=1", "4=much", "4=", "4"}) {
            QVERIFY_THROWS_EXCEPTION(InputError, Solved(module, {.specializations = {wrong}}));
        }
    }

    void pinsHoldValuesAndBlocks() {
        const std::string module = assembly(R"(%x = OpLoad %int %varying  %y = OpIAdd %int %x %1i
            OpBranchConditional %true %a %b  %a = OpLabel  %inA = OpIAdd %int %1i %1i  OpReturn
            %b = OpLabel  %inB = OpIAdd %int %2i %2i)");
        const Solved solved(module, {.pins = {"%x=41", "%a=unreached", "%b=reached"}});
        COMPARE_TEXT(solved.fact("%y"), "constant 42");
        COMPARE_TEXT(solved.fact("%inA"), "unknown");
        COMPARE_TEXT(solved.fact("%inB"), "constant 4");
    }

private:
    /// `%add` adds its second variable to its first, and returns what the second then holds.
    static std::string withAdder(std::string_view body) {
        return assembly(body, "%adder = OpTypeFunction %int %local %local", {},
                        R"(%add = OpFunction %int None %adder
            %to = OpFunctionParameter %local  %by = OpFunctionParameter %local  %in = OpLabel
            %old = OpLoad %int %to  %step = OpLoad %int %by  %sum = OpIAdd %int %old %step
            OpStore %to %sum  %reread = OpLoad %int %by  OpReturnValue %reread  OpFunctionEnd)");
    }
};

FIXSCOPE_TEST(SpirvCcpTest)
#include "spirv_ccp_test.moc"
