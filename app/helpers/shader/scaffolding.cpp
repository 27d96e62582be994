#include "app/helpers/shader/scaffolding.h"

#include "core/formats/shader/lexer.h"
#include "core/formats/spirv/module.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>
#include <utility>

namespace fixscope::shader {
namespace {

using spirv::Word;
using Code = std::vector<Word>;

/// Where a module's header has the number that all of its ids are below.
constexpr std::size_t boundWord = 3;

Code instruction(Word opcode, Code operands, std::string_view text = {}, const Code& after = {}) {
    if (!text.empty()) {
        const std::size_t start = operands.size();
        operands.resize(start + text.size() / sizeof(Word) + 1);
        text.copy(reinterpret_cast<char*>(&operands[start]), text.size());
    }
    operands.insert(operands.end(), after.begin(), after.end());
    operands.insert(operands.begin(),
                    static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
    return operands;
}

/// Gathers changes to a module, and writes it out with them.
class Rewriter {
public:
    explicit Rewriter(Code words) : module(std::move(words)) {}

    Word result(OperationId operation) const { return module.instruction(operation).result; }
    Word newId() { return module.words()[boundWord] + m_newIds++; }
    void replace(OperationId operation, Code code) { m_replaced[operation] = std::move(code); }
    void addCapability(Word capability) {
        append(m_capabilities, instruction(spv::OpCapability, {capability}));
    }
    void addExtension(std::string_view name) {
        append(m_extensions, instruction(spv::OpExtension, {}, name));
    }
    void addDecoration(const Code& code) { append(m_decorations, code); }

    /// Its names, its decorations and its entry point go with it.
    void remove(FunctionId function) {
        for (const OperationId operation : module.functions[function].operations) {
            replace(operation, {});
            m_removedIds.insert(result(operation));
        }
        replace(module.functions[function].header, {});
        if (const OperationId before(module.functions[function].header.value - 1);
            module.opcode(before) == spv::OpLine) {
            replace(before, {});
        }
        m_removedIds.insert(result(module.functions[function].header));
    }

    Code write() const {
        Code words(module.words().begin(), module.words().begin() + spirv::headerWords);
        words[boundWord] += m_newIds;
        append(words, m_capabilities);
        bool hasExtensions = false;
        bool hasDecorations = false;
        for (const OperationId operation : module.operations.ids()) {
            const Word opcode = module.opcode(operation);
            if (opcode != spv::OpCapability && !std::exchange(hasExtensions, true)) {
                append(words, m_extensions);
            }
            // Decorations end where the types begin.
            if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeForwardPointer &&
                !std::exchange(hasDecorations, true)) {
                append(words, m_decorations);
            }
            const spirv::Words rest = module.words().subspan(module.offset(operation));
            if (const auto replaced = m_replaced.find(operation); replaced != m_replaced.end()) {
                append(words, replaced->second);
            } else if (!describesRemoved(opcode, rest)) {
                append(words, rest.first(rest[0] >> spv::WordCountShift));
            }
        }
        return words;
    }

    const spirv::Module module;

private:
    static void append(Code& code, spirv::Words more) {
        code.insert(code.end(), more.begin(), more.end());
    }

    bool describesRemoved(Word opcode, spirv::Words words) const {
        const bool hasTarget = opcode == spv::OpName || opcode == spv::OpDecorate ||
                               opcode == spv::OpExecutionMode || opcode == spv::OpExecutionModeId;
        return (hasTarget && m_removedIds.contains(words[1])) ||
               (opcode == spv::OpEntryPoint && m_removedIds.contains(words[2]));
    }

    std::map<OperationId, Code> m_replaced;
    std::set<Word> m_removedIds;
    Word m_newIds = 0;
    Code m_capabilities;
    Code m_extensions;
    Code m_decorations;
};

/// The ids of the functions whose names, which glslang mangles, start in this way.
std::set<Word> functionsNamed(const spirv::Module& module, std::string_view start) {
    std::set<Word> ids;
    for (const OperationId operation : module.globals()) {
        const spirv::Instruction name = module.instruction(operation);
        if (name.opcode == spv::OpName &&
            spirv::stringIn(name.arguments.subspan(1)).starts_with(start)) {
            ids.insert(name.arguments[0]);
        }
    }
    return ids;
}

/// Data that was read from a marked buffer is not itself marked.
bool isHandleOrIndex(const spirv::Module& module, OperationId value) {
    const Word type = module.typeOf(value).opcode;
    const bool isLoad = module.opcode(value) == spv::OpLoad;
    return type == spv::OpTypeImage || type == spv::OpTypeSampler ||
           (type == spv::OpTypeInt &&
            (!isLoad || module.opcode(module.operands(value)[0]) != spv::OpAccessChain));
}

/// A marked argument marks its parameter, and a function that returns a marked value its calls.
void markCall(const spirv::Module& module, OperationId call, std::set<OperationId>& marked) {
    const spirv::Words arguments = module.instruction(call).arguments;
    OperationId parameter = module.definition(arguments[0]);
    if (marked.contains(parameter)) {
        marked.insert(call);
    }
    for (const Word argument : arguments.subspan(1)) {
        do {
            ++parameter.value;
        } while (module.opcode(parameter) == spv::OpLine);
        if (marked.contains(module.definition(argument))) {
            marked.insert(parameter);
        }
    }
}

/// Adds what the marked values lead to. DXC inlines and promotes everything first, so there a mark
/// passes through variables and calls too.
void spreadMarks(const spirv::Module& module, std::set<OperationId>& marked) {
    const auto isMarked = [&](OperationId operand) { return marked.contains(operand); };
    for (std::size_t before = 0; std::exchange(before, marked.size()) != marked.size();) {
        for (const OperationId operation : module.operations.ids()) {
            const Word opcode = module.opcode(operation);
            const std::span<const OperationId> operands = module.operands(operation);
            if (std::ranges::none_of(operands, isMarked)) {
                continue;
            }
            if (opcode == spv::OpAccessChain || opcode == spv::OpLoad ||
                opcode == spv::OpSampledImage || opcode == spv::OpBitcast) {
                // A marked sampler says nothing of the texture that it is used with.
                if (opcode != spv::OpSampledImage || isMarked(operands[0])) {
                    marked.insert(operation);
                }
            } else if (opcode == spv::OpStore && isMarked(operands[1]) &&
                       isHandleOrIndex(module, operands[1])) {
                marked.insert(operands[0]);
            } else if (opcode == spv::OpReturnValue && isHandleOrIndex(module, operands[0])) {
                marked.insert(module.functions[module.functionOf(operation)].header);
            } else if (opcode == spv::OpFunctionCall) {
                markCall(module, operation, marked);
            }
        }
    }
}

} // namespace

std::string shadertoyInputs(const Dialect& dialect) {
    constexpr auto inputs =
        std::to_array<std::array<std::string_view, 3>>({{"vec3", "iResolution"},
                                                        {"float", "iTime"},
                                                        {"float", "iGlobalTime"},
                                                        {"float", "iTimeDelta"},
                                                        {"float", "iFrameRate"},
                                                        {"int", "iFrame"},
                                                        {"float", "iChannelTime", "[4]"},
                                                        {"vec3", "iChannelResolution", "[4]"},
                                                        {"vec4", "iMouse"},
                                                        {"vec4", "iDate"},
                                                        {"float", "iSampleRate"},
                                                        {"sampler2D", "iChannel0"},
                                                        {"sampler2D", "iChannel1"},
                                                        {"sampler2D", "iChannel2"},
                                                        {"sampler2D", "iChannel3"}});
    std::string text = "#define HW_PERFORMANCE 1\n";
    for (const auto& [type, name, size] : inputs) {
        if (!dialect.declaresUniform(name) && (dialect.has(name) || dialect.has("include"))) {
            text += fmt::format("uniform {}{} {}{};\n",
                                dialect.version >= 300 && dialect.has("es") ? "highp " : "", type,
                                name, size);
        }
    }
    return text;
}

std::string shadertoyMain(std::string_view text) {
    const std::vector<Lexeme> lexemes = lex(text);
    const auto definition = std::ranges::find(lexemes, "mainImage", &Lexeme::text);
    return fmt::format("\n\n#line {}\nout highp vec4 shadertoyColour; void main() {{ "
                       "mainImage(shadertoyColour, gl_FragCoord.xy); }}\n",
                       std::count(text.data(), definition->text.data(), '\n') + 1);
}

std::string nonUniformFunctions() {
    return "uint NonUniformResourceIndex(uint index) { return index; }\n"
           "int NonUniformResourceIndex(int index) { return index; }\n"
           "uint NonUniformResourceIndex(float index) { return uint(index); }\n";
}

Code lowerNonUniform(Code words, bool isUsersOwn) {
    Rewriter rewriter(std::move(words));
    const spirv::Module& module = rewriter.module;
    const std::set<Word> functions = functionsNamed(module, "NonUniformResourceIndex(");
    std::set<OperationId> marked;
    for (const OperationId operation : module.operations.ids()) {
        const auto [opcode, type, result, arguments] = module.instruction(operation);
        if (opcode == spv::OpFunctionCall && functions.contains(arguments[0])) {
            marked.insert(operation);
            if (isUsersOwn) {
                continue;
            }
            // The argument is a variable that holds the index.
            const Word pointer = module.definingInstruction(arguments[1]).type;
            const Word held = module.definingInstruction(pointer).arguments[1];
            if (held == type) {
                rewriter.replace(operation, instruction(spv::OpLoad, {type, result, arguments[1]}));
            } else {
                const Word loaded = rewriter.newId();
                Code code = instruction(spv::OpLoad, {held, loaded, arguments[1]});
                std::ranges::copy(instruction(spv::OpConvertFToU, {type, result, loaded}),
                                  std::back_inserter(code));
                rewriter.replace(operation, code);
            }
        }
    }
    spreadMarks(module, marked);
    for (const OperationId operation : marked) {
        if (module.opcode(operation) != spv::OpFunction) {
            rewriter.addDecoration(instruction(
                spv::OpDecorate, {rewriter.result(operation), spv::DecorationNonUniform}));
        }
    }
    for (const Word function : isUsersOwn ? std::set<Word>() : functions) {
        rewriter.remove(module.functionOf(module.definition(function)));
    }
    if (!marked.empty()) {
        rewriter.addCapability(spv::CapabilityShaderNonUniform);
        rewriter.addExtension("SPV_EXT_descriptor_indexing");
    }
    return rewriter.write();
}

Code asLibrary(Code words) {
    Rewriter rewriter(std::move(words));
    const spirv::Module& module = rewriter.module;
    // In HLSL the entry point is a wrapper, which calls `main` under this name.
    const std::set<Word> wrapped = functionsNamed(module, "@main(");
    std::size_t exports = 0;
    for (const FunctionId function : module.functions.ids()) {
        const Word id = rewriter.result(module.functions[function].header);
        if (module.functions[function].isEntryPoint || wrapped.contains(id)) {
            rewriter.remove(function);
        } else {
            rewriter.addDecoration(
                instruction(spv::OpDecorate, {id, spv::DecorationLinkageAttributes},
                            fmt::format("function{}", ++exports), {spv::LinkageTypeExport}));
        }
    }
    rewriter.addCapability(spv::CapabilityLinkage);
    return exports == 0 ? Code() : rewriter.write();
}

} // namespace fixscope::shader
