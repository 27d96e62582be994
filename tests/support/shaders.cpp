#include "tests/support/shaders.h"

#include "core/formats/formats.h"
#include "core/formats/spirv/module.h"

#include <QDebug>
#include <fmt/format.h>

namespace fixscope::test {

std::string assembly(std::string_view body, std::string_view globals, std::string_view decorations,
                     std::string_view functions) {
    return fmt::format(R"(OpCapability Shader
        OpCapability Int8 OpCapability Int16 OpCapability Int64
        OpCapability Float16 OpCapability Float64
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %varying %flat
        OpExecutionMode %main OriginUpperLeft
        {}
        OpDecorate %flat Flat
        %void = OpTypeVoid  %bool = OpTypeBool  %action = OpTypeFunction %void
        %char = OpTypeInt 8 1   %short = OpTypeInt 16 1   %int = OpTypeInt 32 1
        %long = OpTypeInt 64 1  %uchar = OpTypeInt 8 0    %uint = OpTypeInt 32 0
        %ulong = OpTypeInt 64 0
        %half = OpTypeFloat 16  %float = OpTypeFloat 32   %double = OpTypeFloat 64
        %v2float = OpTypeVector %float 2  %v3float = OpTypeVector %float 3
        %input = OpTypePointer Input %int  %local = OpTypePointer Function %int
        %true = OpConstantTrue %bool  %false = OpConstantFalse %bool
        %0i = OpConstant %int 0  %1i = OpConstant %int 1
        %2i = OpConstant %int 2  %3i = OpConstant %int 3
        %0f = OpConstant %float 0  %1f = OpConstant %float 1
        %2f = OpConstant %float 2  %3f = OpConstant %float 3
        %varying = OpVariable %input Input  %flat = OpVariable %input Input
        {}
        %main = OpFunction %void None %action
        %entry = OpLabel
        {}
        OpReturn
        OpFunctionEnd
        {})",
                       decorations, globals, body, functions);
}

std::string binaryOf(const Program& program) {
    return std::string(spirv::bytesOf(program.require<spirv::Module>().words()));
}

std::string refusal(Input input) {
    try {
        readProgram(std::move(input));
        return {};
    } catch (const InputError& error) {
        return fmt::format("{}:{}: {}", error.place().line, error.place().column, error.what());
    }
}

bool hasGlslang() {
    static const bool has =
        refusal({"#version 450\nvoid main() {}", "a.frag", {}}).find("glslang-dev") ==
        std::string::npos;
    return has;
}

bool validates(const std::string& module) {
    const Exit exit = runFixscope({"validate", "-"}, QByteArray::fromStdString(module));
    if (exit.status != 0) {
        qWarning() << exit.output << exit.errors;
    }
    return exit.status == 0;
}

} // namespace fixscope::test
