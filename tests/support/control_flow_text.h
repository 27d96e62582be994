#pragma once

#include <string>
#include <vector>

namespace fixscope::test {

/// SPIR-V assembly for a function whose nth block, named %bn, leads to the blocks `successors[n]`.
inline std::string controlFlowText(const std::vector<std::vector<std::size_t>>& successors) {
    std::string text = R"(OpCapability Shader
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %int = OpTypeInt 32 1
        %one = OpConstant %int 1
        %signature = OpTypeFunction %void %int
        %main = OpFunction %void None %signature
        %input = OpFunctionParameter %int
    )";
    for (std::size_t block = 0; block < successors.size(); ++block) {
        const std::string number = std::to_string(block);
        text += "%b" + number + " = OpLabel\n";
        text += "%v" + number + " = OpIAdd %int %one ";
        text += block == 0 ? "%input\n" : "%v" + std::to_string(block / 2) + '\n';
        const auto& targets = successors[block];
        text += targets.empty() ? "OpReturn" : targets.size() == 1 ? "OpBranch" : "OpSwitch %input";
        for (std::size_t way = 0; way < targets.size(); ++way) {
            text +=
                (way == 0 ? "" : ' ' + std::to_string(way)) + " %b" + std::to_string(targets[way]);
        }
        text += '\n';
    }
    return text + "OpFunctionEnd\n";
}

/// `count` loops one after another, each with a branch inside it.
inline std::string loopsText(std::size_t count) {
    std::vector<std::vector<std::size_t>> successors{{1}};
    for (std::size_t header = 1; header < 4 * count; header += 4) {
        successors.insert(
            successors.end(),
            {{header + 1, header + 4}, {header + 2, header + 3}, {header + 3}, {header}});
    }
    successors.emplace_back();
    return controlFlowText(successors);
}

} // namespace fixscope::test
