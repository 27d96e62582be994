#include "core/debug/why.h"
#include "tests/support/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

using namespace fixscope;
using test::assembly;

class DivergenceTest : public QObject {
    Q_OBJECT

private slots:
    void divergenceSpreadsThroughDataAndControl() {
        const std::string module = assembly(onVarying + std::string(R"(
            OpSelectionMerge %join None  OpBranchConditional %c %then %join
            %then = OpLabel  %inside = OpIAdd %int %1i %1i  OpBranch %join
            %join = OpLabel  %phi = OpPhi %int %0i %entry %inside %then  %f = OpLoad %int %flat)"));
        for (const char* rules : {"default", "upstream"}) {
            const test::Solved solved(module, {"divergence", rules});
            COMPARE_TEXT(solved.fact("%c"), "divergent %x");
            COMPARE_TEXT(solved.fact("%then"), "divergent %c");
            COMPARE_TEXT(levels(module, {"%inside", "%join", "%phi", "%f"}, rules), "UUDP");
        }
    }

    void controlReconvergesOnlyAtTheDeclaredMerge() {
        const std::string module = assembly(onVarying + std::string(R"(
            OpSelectionMerge %merge None  OpBranchConditional %c %then %early
            %then = OpLabel OpBranch %early  %early = OpLabel OpBranch %merge  %merge = OpLabel)"));
        COMPARE_TEXT(levels(module, {"%early", "%merge"}), "DU");
        COMPARE_TEXT(levels(module, {"%early", "%merge"}, "upstream"), "UU");
    }

    void theOnlyWayOutOfALoopIsStillInsideIt() {
        const std::string module = assembly(onVarying + std::string(R"(OpBranch %head
            %head = OpLabel  OpLoopMerge %end %again None  OpBranchConditional %c %leave %again
            %leave = OpLabel  OpBranch %end  %again = OpLabel OpBranch %head  %end = OpLabel)"));
        COMPARE_TEXT(levels(module, {"%leave", "%end"}), "DU");
    }

    void whatComesRoundALoopThatNeverRepeatsDoesNotCount() {
        const std::string module = assembly(onVarying + std::string(R"(OpBranch %head
            %head = OpLabel  %phi = OpPhi %int %0i %entry %x %again
            OpLoopMerge %end %again None  OpBranch %again
            %again = OpLabel  %never = OpIEqual %bool %0i %1i
            OpBranchConditional %never %head %end  %end = OpLabel)"));
        COMPARE_TEXT(levels(module, {"%phi"}), "U");
        COMPARE_TEXT(levels(module, {"%phi"}, "upstream"), "D");
    }

    void aLoopThatNeverEndsIsAnalysedToo() {
        const std::string module = assembly(onVarying + std::string(R"(OpBranch %head
            %head = OpLabel  OpLoopMerge %end %again None  OpBranchConditional %c %some %again
            %some = OpLabel  OpBranch %again  %again = OpLabel OpBranch %head  %end = OpLabel)"));
        COMPARE_TEXT(levels(module, {"%some", "%again"}), "DD");
    }

    void aMergeInsidePartiallyUniformControlIsDivergent() {
        const char* body = R"(%f = OpLoad %int %flat  %c = OpIEqual %bool %f %0i
            OpSelectionMerge %outer None  OpBranchConditional %c %then %outer
            %then = OpLabel  OpSelectionMerge %inner None  OpBranchConditional %c %arm %inner
            %arm = OpLabel OpBranch %inner  %inner = OpLabel OpBranch %outer  %outer = OpLabel)";
        for (const char* rules : {"default", "upstream"}) {
            COMPARE_TEXT(levels(assembly(body), {"%arm", "%inner", "%outer"}, rules), "PDU");
        }
        COMPARE_TEXT(levels(assembly(body, {}, maximal), {"%inner"}), "P");
    }

    void aCallIsNoPointOfReconvergence() {
        const auto after = [](const char* leave, std::string_view mode) {
            return levels(
                assembly(R"(OpSelectionMerge %merge None  OpBranchConditional %true %then %merge
                    %then = OpLabel  %call = OpFunctionCall %void %helper  OpBranch %next
                    %next = OpLabel  OpBranch %merge  %merge = OpLabel)",
                         {}, mode,
                         "%helper = OpFunction %void None %action  %in = OpLabel " +
                             std::string(onVarying) +
                             "OpSelectionMerge %on None OpBranchConditional %c %off %on %off = "
                             "OpLabel " +
                             leave + " %on = OpLabel OpReturn OpFunctionEnd"),
                {"%next", "%merge"});
        };
        COMPARE_TEXT(after("OpReturn", {}), "DU");
        COMPARE_TEXT(after("OpReturn", maximal), "UU");
        COMPARE_TEXT(after("OpKill", {}), "DD");
        COMPARE_TEXT(after("OpKill", maximal), "DD");
        COMPARE_TEXT(after("OpDemoteToHelperInvocation OpBranch %on", {}), "UU");
    }

    void aKernelsLoopIsLeftAtDifferentTimes() {
        const std::string module =
            "OpCapability Kernel " + assembly(onVarying + std::string(R"(OpBranch %head
            %head = OpLabel  %i = OpPhi %int %0i %entry %next %head  %next = OpIAdd %int %i %1i
            %more = OpSLessThan %bool %next %x  OpBranchConditional %more %head %end
            %end = OpLabel  %after = OpIAdd %int %next %1i)"));
        COMPARE_TEXT(levels(module, {"%next", "%after", "%end"}), "UDU");
    }

    void aCallbackHidesOnlyThePrivateVariablesThatItWrites() {
        const std::string module = assembly(
            R"(OpStore %kept %1i  OpStore %lost %1i  %any = OpCopyObject %action %callback
               %first = OpLoad %int %kept  %second = OpLoad %int %lost)",
            "%own = OpTypePointer Private %int %kept = OpVariable %own Private %lost = OpVariable "
            "%own Private",
            {},
            "%callback = OpFunction %void None %action %in = OpLabel %seen = OpLoad %int %kept "
            "OpStore %lost %seen OpReturn OpFunctionEnd");
        COMPARE_TEXT(levels(module, {"%first", "%second"}), "UD");
    }

    void aPhiOfOneValueDoesNotDependOnThePath() {
        COMPARE_TEXT(levels(assembly(onVarying + std::string(R"(
            OpSelectionMerge %join None  OpBranchConditional %c %then %join
            %then = OpLabel OpBranch %join
            %join = OpLabel  %phi = OpPhi %int %1i %entry %1i %then)")),
                            {"%phi"}),
                     "U");
    }

    void aCoarseDerivativeMayDifferWithinAQuad() {
        const std::string module = assembly(R"(%x = OpLoad %int %varying
            %real = OpConvertSToF %float %x  %slope = OpDPdxCoarse %float %real)");
        COMPARE_TEXT(levels(module, {"%slope"}), "D");
    }

    void aGenericPointerMayWriteWorkgroupMemory() {
        const auto readAfter = [](const std::string& access) {
            return levels(assembly("%any = OpPtrCastToGeneric %generic %shared "
                                   "OpControlBarrier %2i %2i %semantics " +
                                       access + " %read = OpLoad %int %shared",
                                   R"(%place = OpTypePointer Workgroup %int
                                      %generic = OpTypePointer Generic %int
                                      %shared = OpVariable %place Workgroup
                                      %semantics = OpConstant %int 264)"),
                          {"%read"});
        };
        COMPARE_TEXT(readAfter("%seen = OpLoad %int %any"), "U");
        COMPARE_TEXT(readAfter("%old = OpAtomicIIncrement %int %any %2i %0i"), "D");
    }

    void whyFollowsAProvenConstantIntoItsProof() {
        const test::Solved solved(assembly(onVarying + std::string("%zero = OpIMul %int %x %0i")),
                                  {"divergence"});
        const Answer answer =
            explain(solved.history, {test::cellNamed(solved.history, "zero"),
                                     solved.history.horizonAt(solved.trace.end())});
        COMPARE_TEXT(solved.fact("%zero"), "uniform");
        COMPARE_TEXT(explain(solved.history, answer.causes.at(0)).rule->name, "absorbed");
    }

    void constantsPrune() {
        const std::string module =
            assembly(onVarying + std::string(R"(
            OpSelectionMerge %a None  OpBranchConditional %clips %maybe %a
            %maybe = OpLabel  OpBranchConditional %c %kill %a  %kill = OpLabel OpKill
            %a = OpLabel  OpSelectionMerge %b None  OpBranchConditional %false %never %b
            %never = OpLabel  OpBranchConditional %c %leave %b  %leave = OpLabel OpReturn
            %b = OpLabel)"),
                     "%clips = OpSpecConstantFalse %bool", "OpDecorate %clips SpecId 0");
        COMPARE_TEXT(levels(module, {"%a", "%b"}), "DD");
        COMPARE_TEXT(levels(module, {"%a", "%b"}, "default", {"0=false"}), "UU");
        COMPARE_TEXT(levels(module, {"%a", "%b"}, "default", {"0=true"}), "DD");
    }

private:
    static constexpr const char* onVarying =
        "%x = OpLoad %int %varying %c = OpIEqual %bool %x %0i ";
    static constexpr const char* maximal = "OpExecutionMode %main MaximallyReconvergesKHR";

    /// The first letter of each one's state.
    static std::string levels(const std::string& module, const std::vector<std::string>& ids,
                              const char* rules = "default",
                              std::vector<std::string> settings = {}) {
        const test::Solved solved(
            module,
            {.analysis = "divergence", .rules = rules, .specializations = std::move(settings)});
        std::string letters;
        for (const std::string& id : ids) {
            letters += static_cast<char>(std::toupper(solved.fact(id).at(0)));
        }
        return letters;
    }
};

FIXSCOPE_TEST(DivergenceTest)
#include "divergence_test.moc"
