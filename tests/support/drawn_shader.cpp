#include "tests/support/drawn_shader.h"

#include <fmt/format.h>
#include <random>
#include <set>
#include <vector>

namespace fixscope::test {
namespace {

constexpr const char* shaderPrelude = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input %flat
OpExecutionMode %main OriginUpperLeft
OpDecorate %flat Flat
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%pointer = OpTypePointer Input %int
%input = OpVariable %pointer Input
%flat = OpVariable %pointer Input
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%c2 = OpConstant %int 2
%main = OpFunction %void None %signature
%b0 = OpLabel
%any = OpLoad %int %input
%some = OpLoad %int %flat
%v0 = OpIAdd %int %c1 %c0
OpBranch %b1
)";

} // namespace

std::string drawShader(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t bound) { return random() % bound; };
    const std::size_t count = 3 + below(14);
    std::vector<std::vector<std::size_t>> successors(count);
    std::vector<std::set<std::size_t>> predecessors(count);
    predecessors[1].insert(0);
    const std::size_t hub = 1 + below(count - 1);
    for (std::size_t block = 1; block + 1 < count; ++block) {
        successors[block].push_back(block + 1 + below(std::min<std::size_t>(2, count - block - 1)));
        for (std::size_t more = below(3); more > 0; --more) {
            successors[block].push_back(below(2) == 0 ? hub : 1 + below(count - 1));
        }
        for (const std::size_t successor : successors[block]) {
            predecessors[successor].insert(block);
        }
    }
    const std::vector<std::string> given{"%c0", "%c0", "%c1", "%c1", "%c2", "%some", "%any"};
    const std::vector<std::string> opcodes{"IAdd", "IMul", "IMul", "BitwiseAnd", "BitwiseOr"};
    std::string text = shaderPrelude;
    for (std::size_t block = 1; block < count; ++block) {
        text += fmt::format("%b{0} = OpLabel\n%p{0} = {1} %int", block,
                            predecessors[block].empty() ? "OpUndef" : "OpPhi");
        for (const std::size_t from : predecessors[block]) {
            text +=
                fmt::format(" {} %b{}", below(4) == 0 ? "%c1" : fmt::format("%v{}", from), from);
        }
        const std::string& opcode = opcodes[below(opcodes.size())];
        text += fmt::format("\n%v{0} = Op{1} %int %p{0} {2}\n", block, opcode,
                            given[below(given.size())]);
        const auto& next = successors[block];
        if (next.size() == 3) {
            text +=
                fmt::format("OpSwitch %v{} %b{} 0 %b{} 1 %b{}\n", block, next[0], next[1], next[2]);
        } else if (next.size() == 2) {
            text += fmt::format("%t{0} = OpIEqual %bool %v{0} {1}\n"
                                "OpBranchConditional %t{0} %b{2} %b{3}\n",
                                block, given[below(given.size())], next[0], next[1]);
        } else {
            text += next.empty() ? "OpReturn\n" : fmt::format("OpBranch %b{}\n", next[0]);
        }
    }
    return text + "OpFunctionEnd\n";
}

const char* const optimisticLoop = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %count
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%pointer = OpTypePointer Input %int
%count = OpVariable %pointer Input
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%main = OpFunction %void None %signature
%entry = OpLabel
%n = OpLoad %int %count
OpBranch %header
%header = OpLabel
%i = OpPhi %int %zero %entry %next %latch
%k = OpPhi %int %one %entry %k2 %latch
%more = OpSLessThan %bool %i %n
OpLoopMerge %exit %latch None
OpBranchConditional %more %body %exit
%body = OpLabel
%same = OpIEqual %bool %k %one
OpBranchConditional %same %latch %reset
%reset = OpLabel
%k1 = OpIMul %int %k %two
OpBranch %latch
%latch = OpLabel
%k2 = OpPhi %int %k %body %k1 %reset
%next = OpIAdd %int %i %one
OpBranch %header
%exit = OpLabel
%twice = OpIAdd %int %two %two
OpReturn
OpFunctionEnd
)";

} // namespace fixscope::test
