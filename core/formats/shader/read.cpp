#include "core/formats/shader/read.h"

#include "core/formats/shader/dialect.h"
#include "core/formats/shader/external.h"
#include "core/formats/shader/lexer.h"
#include "core/formats/spirv/module.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::shader {
namespace {

std::unique_ptr<Program> moduleFrom(Outcome outcome) {
    if (outcome.lacksEntryPoint) {
        throw MissingEntryPoint(outcome.error);
    }
    if (outcome.module.empty()) {
        throw InputError(outcome.errorFile, outcome.errorPlace, outcome.error);
    }
    auto module = std::make_unique<spirv::Module>(spirv::wordsIn(outcome.module));
    module->compiled = std::move(outcome.module);
    module->includes.assign(outcome.includes.begin(), outcome.includes.end());
    return module;
}

/// Adds a line to an error, as further errors are added.
Outcome withAdvice(Outcome outcome, const Input& input, std::string_view advice) {
    outcome.error +=
        '\n' + InputError(std::string(advice)).describe(input.path == "-" ? "<stdin>" : input.path);
    return outcome;
}

Outcome compileGlsl(const Input& input) {
    Outcome ours = run({true, input});
    if (!ours.needsNewerCompiler) {
        return ours;
    }
    for (const std::string_view compiler : {"glslang", "glslc"}) {
        if (auto theirs = compileWith(compiler, input); theirs && !theirs->needsNewerCompiler) {
            return *theirs;
        }
    }
    return withAdvice(ours, input,
                      "the built-in glslang may be too old for this GLSL; put a newer "
                      "glslangValidator or glslc on the PATH");
}

/// glslang's HLSL has only the stages of Direct3D 11, and crashes on the others.
bool isStageOfGlslangsHlsl(std::string_view stage) {
    return std::ranges::find(stageNames, stage) <= std::ranges::find(stageNames, "comp");
}

Outcome compileHlsl(const Input& input) {
    constexpr std::string_view advice = "this HLSL needs DXC; install it, and put dxc on the PATH";
    Outcome ours = isStageOfGlslangsHlsl(input.options.stage)
                       ? run({true, input})
                       : failure(InputError(std::string(advice)));
    if (!ours.module.empty() || ours.lacksEntryPoint) {
        return ours;
    }
    if (auto theirs = compileWith("dxc", input)) {
        return *theirs;
    }
    const Dialect dialect(input.bytes);
    const bool isNewer =
        ours.needsNewerCompiler ||
        dialect.hasAny({"template", "enum", "operator", "RayQuery",
                        "RaytracingAccelerationStructure", "ResourceDescriptorHeap",
                        "SamplerDescriptorHeap", "select", "SV_Barycentrics", "SV_ShadingRate"});
    return isNewer && ours.error != advice ? withAdvice(ours, input, advice) : ours;
}

Outcome compileSlang(Input input) {
    if (auto theirs = compileWith("slangc", input)) {
        return *theirs;
    }
    // Slang extends HLSL, and a text may use none of what it adds.
    input.options.language = "hlsl";
    Outcome ours = isStageOfGlslangsHlsl(input.options.stage) ? run({true, input}) : Outcome();
    return !ours.module.empty()
               ? ours
               : failure(
                     InputError("this is Slang; install its compiler, and put slangc on the PATH"));
}

Outcome compileAsAsked(const Input& input) {
    const ReadOptions& options = input.options;
    if (options.compiler == compilerNames.front()) {
        return options.language == "glsl" ||
                       (options.language != "wgsl" && isStageOfGlslangsHlsl(options.stage))
                   ? run({true, input})
                   : failure(InputError(
                         "the built-in glslang cannot compile this; leave the compiler unset"));
    }
    if (!options.compiler.empty()) {
        return compileWith(options.compiler, input)
            .value_or(failure(InputError(options.compiler + " is not on the PATH")));
    }
    if (options.language == "wgsl") {
        return compileWith("naga", input)
            .value_or(failure(InputError(
                "this is WGSL; install naga (cargo install naga-cli), and put it on the PATH")));
    }
    return options.language == "glsl"   ? compileGlsl(input)
           : options.language == "hlsl" ? compileHlsl(input)
                                        : compileSlang(input);
}

std::string titleOf(const Variant& variant) {
    const ReadOptions& options = variant.options;
    return options.entry.empty() ? options.stage
                                 : fmt::format("{} ({})", options.entry, options.stage);
}

} // namespace

bool recognises(std::string_view text) {
    return Dialect::opensLikeShader(text) && Dialect(text).isShader();
}

bool isWgsl(std::string_view text) {
    const std::vector<Lexeme> first = lex(text, 2);
    constexpr std::array<std::string_view, 8> attributes{
        "group", "binding", "vertex", "fragment", "compute", "workgroup_size", "id", "must_use"};
    return first.size() == 2 && first[0].text == "@" &&
           std::ranges::count(attributes, first[1].text) != 0 &&
           Dialect(text).language({}) == Language::Wgsl;
}

std::unique_ptr<Program> compile(Input input, const Variant& variant) {
    input.options = variant.options;
    Outcome outcome = compileAsAsked(input);
    if (!outcome.module.empty() && !input.options.prepare.empty()) {
        auto includes = std::move(outcome.includes);
        outcome =
            run({false, {std::move(outcome.module), {}, {input.options.prepare}, {}, input.stop}});
        outcome.includes = std::move(includes);
    }
    return moduleFrom(std::move(outcome));
}

std::unique_ptr<Program> read(Input&& input) {
    const std::vector<Variant> variants = variantsOf(input);
    std::unique_ptr<Program> program;
    auto variant = variants.begin();
    for (; !program; variant += program ? 0 : 1) {
        try {
            program = compile(input, *variant);
        } catch (const MissingEntryPoint&) {
            if (std::next(variant) == variants.end()) {
                throw;
            }
        }
    }
    std::vector<std::string> others;
    for (const Variant& other : variants) {
        if (titleOf(other) != titleOf(*variant) &&
            std::ranges::count(others, titleOf(other)) == 0) {
            others.push_back(titleOf(other));
        }
    }
    if (!others.empty()) {
        program->notes.push_back(
            fmt::format("This is {}. The file also has {}: choose by stage or entry point.",
                        titleOf(*variant), fmt::join(others, ", ")));
    }
    return program;
}

std::unique_ptr<Program> prepared(std::unique_ptr<spirv::Module> module, const Input& input) {
    const std::string& passes = input.options.prepare;
    if (passes.empty()) {
        return module;
    }
    if (!module->spelling().unknownWords.empty()) {
        throw InputError("the text is too new for the SPIR-V optimiser");
    }
    return moduleFrom(
        run({false, {std::string(spirv::bytesOf(module->words())), {}, {passes}, {}, input.stop}}));
}

} // namespace fixscope::shader
