#include "app/helpers/shader/conditions.h"
#include "app/helpers/shader/scaffolding.h"
#include "app/helpers/shader/tools.h"
#include "core/formats/shader/diagnostics.h"
#include "core/formats/spirv/module.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <optional>

namespace fixscope::shader {
namespace {

constexpr std::size_t deepestInclude = 64;

class Includer final : public glslang::TShader::Includer {
public:
    explicit Includer(SourceFiles& files) : m_files(files) {}

    IncludeResult* includeLocal(const char* name, const char* from, std::size_t depth) override {
        const SourceFiles::File* including = m_files.withAlias(from);
        return take(name, including == nullptr ? &m_files.all().front() : including, depth);
    }
    IncludeResult* includeSystem(const char* name, const char* /*from*/,
                                 std::size_t depth) override {
        return take(name, nullptr, depth);
    }
    void releaseInclude(IncludeResult* result) override { delete result; }

    /// Why a file was refused. Nothing is thrown through glslang, which must stay fit for the next
    /// job.
    std::optional<InputError> refusal;

private:
    IncludeResult* take(const std::string& name, const SourceFiles::File* including,
                        std::size_t depth) {
        try {
            if (depth > deepestInclude) {
                throw InputError(fmt::format("includes are nested more than {} deep at {}",
                                             deepestInclude, oneLine(name)));
            }
            const SourceFiles::File* file = refusal ? nullptr : m_files.include(name, including);
            if (file == nullptr) {
                return nullptr;
            }
            // glslang ignores `#pragma once`.
            const bool isRepeat = !m_taken.insert(file).second &&
                                  file->text.find("#pragma once") != std::string::npos;
            return new IncludeResult(file->alias, file->section.data(),
                                     isRepeat ? 0 : file->section.size(), nullptr);
        } catch (const InputError& error) {
            refusal = error;
            return nullptr;
        }
    }

    SourceFiles& m_files;
    std::set<const SourceFiles::File*> m_taken;
};

/// The rules to read a text by. OpenGL's are those of a driver, which asks for no locations or
/// bindings and knows the oldest versions. glslang writes SPIR-V from them all the same. A text
/// with no #version is taken for version 100 in WebGl, 120 in OldOpenGl and 450 in the others.
enum class Api : std::uint8_t { FirstVulkan, NewerVulkan, OpenGl, OldOpenGl, WebGl };

struct Attempt {
    std::vector<std::uint32_t> words;
    std::string log;
    bool lacksEntryPoint = false;
};

class Compiler {
public:
    explicit Compiler(const Input& input)
        : m_options(input.options), m_files(input), m_text(m_files.all().front().section),
          m_dialect(m_text), m_isHlsl(m_options.language != "glsl"),
          m_stage(static_cast<EShLanguage>(std::ranges::find(stageNames, m_options.stage) -
                                           stageNames.begin())) {}

    /// If no rules fit, the errors are those of the rules that got furthest.
    Outcome compile() {
        std::optional<Outcome> best;
        for (const Api api : apis()) {
            Attempt attempt = tryAs(api, false);
            if (declaresNonUniform() &&
                attempt.log.find("'NonUniformResourceIndex' : function already") !=
                    std::string::npos) {
                m_hasOwnNonUniform = true;
                attempt = tryAs(api, false);
            }
            const bool isChunk = attempt.lacksEntryPoint && m_options.entry.empty();
            if (isChunk && claimsToBeWhole()) {
                return failure(
                    InputError("there is no function `main`; name the entry point with --entry"));
            }
            attempt = isChunk ? tryAs(api, true) : attempt;
            if (attempt.lacksEntryPoint) {
                return {.error = fmt::format(
                            "there is no function `{}`; name the entry point with --entry",
                            oneLine(m_options.entry)),
                        .lacksEntryPoint = true};
            }
            if (!attempt.words.empty()) {
                return finish(std::move(attempt.words), isChunk);
            }
            Outcome failed = failure(errorIn(attempt.log, m_files), attempt.log);
            // A text that says nothing of precision was hardly written for WebGL's rules.
            if (api == Api::WebGl && !m_dialect.hasAny({"precision", "highp", "mediump", "lowp"})) {
                continue;
            }
            if (!best || failed.errorPlace.line > best->errorPlace.line) {
                best = std::move(failed);
            }
        }
        return best.value_or(Outcome());
    }

private:
    Outcome finish(std::vector<std::uint32_t> words, bool isChunk) const {
        if (declaresNonUniform() || m_hasOwnNonUniform) {
            words = lowerNonUniform(std::move(words), m_hasOwnNonUniform);
        }
        if (isChunk) {
            words = asLibrary(std::move(words));
        }
        if (isChunk && words.empty()) {
            return {.error = "there is no function in this text", .lacksEntryPoint = true};
        }
        return {std::string(spirv::bytesOf(m_files.restoreIn(words))), m_files.includes()};
    }

    /// A text with a #version and a stage's extension is no chunk, so its `main` has gone missing.
    bool claimsToBeWhole() const {
        return m_dialect.version != 0 &&
               m_files.all().front().path.ends_with('.' + m_options.stage);
    }

    bool declaresNonUniform() const {
        return m_isHlsl && !m_hasOwnNonUniform &&
               m_dialect.hasAny({"NonUniformResourceIndex", "include"});
    }

    /// Like glslang's own command, this asks for no newer a SPIR-V than the text needs. Each that
    /// is tried costs a worker some 90 ms the first time, so the likeliest comes first.
    std::vector<Api> apis() const {
        using enum Api;
        const bool needsNewer = m_stage > EShLangCompute || m_dialect.has("GL_EXT_ray_query") ||
                                m_dialect.hasPrefix("GL_KHR_shader_subgroup") ||
                                m_dialect.hasPrefix("Wave") || m_dialect.hasPrefix("QuadRead");
        if (m_isHlsl) {
            return {needsNewer ? NewerVulkan : FirstVulkan};
        }
        if (m_dialect.isShadertoy()) {
            return {OpenGl, FirstVulkan};
        }
        if (m_dialect.version == 0 && !m_dialect.has("layout") && m_stage != EShLangCompute) {
            return {WebGl, OldOpenGl, OpenGl};
        }
        if (m_dialect.version != 0 && (m_dialect.version < 140 || m_dialect.version == 300)) {
            return {OpenGl};
        }
        return needsNewer ? std::vector{NewerVulkan, OpenGl}
                          : std::vector{FirstVulkan, OpenGl, NewerVulkan};
    }

    std::string preamble(Api api) const {
        std::string text = m_isHlsl ? "" : "#extension GL_GOOGLE_include_directive : enable\n";
        // WebGL's frameworks turn this on for their users.
        text += api == Api::WebGl ? "#extension GL_OES_standard_derivatives : enable\n" : "";
        // glslang knows this function, but cannot write SPIR-V for it.
        text += api == Api::OpenGl || api == Api::OldOpenGl
                    ? "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n"
                    : "";
        for (std::string define : m_options.defines) {
            const std::size_t equals = define.find('=');
            equals == std::string::npos ? define.append(" 1") : define.replace(equals, 1, " ");
            text += "#define " + oneLine(define) + '\n';
        }
        if (declaresNonUniform()) {
            text += nonUniformFunctions();
        }
        return isShadertoy() && api == Api::OpenGl ? text + shadertoyInputs(m_dialect) : text;
    }

    bool isShadertoy() const {
        return !m_isHlsl && m_dialect.isShadertoy() && m_stage == EShLangFragment &&
               m_options.entry.empty();
    }

    unsigned setRules(glslang::TShader& shader, Api api) const {
        const std::string entry = m_options.entry.empty() ? "main" : m_options.entry;
        shader.setEntryPoint(entry.c_str());
        if (!m_isHlsl && entry != "main") {
            shader.setSourceEntryPoint(entry.c_str());
        }
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        const unsigned messages =
            EShMsgDebugInfo | EShMsgCascadingErrors | (m_isHlsl ? EShMsgReadHlsl : EShMsgDefault);
        if (api > Api::NewerVulkan) {
            return messages;
        }
        const bool isNewer = api == Api::NewerVulkan;
        shader.setEnvInput(m_isHlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, m_stage,
                           glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan,
                            isNewer ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_0);
        shader.setEnvTarget(glslang::EShTargetSpv,
                            isNewer ? glslang::EShTargetSpv_1_5 : glslang::EShTargetSpv_1_0);
        return messages | EShMsgSpvRules | EShMsgVulkanRules;
    }

    Attempt tryAs(Api api, bool isChunk) {
        glslang::TShader shader(m_stage);
        const std::string source = m_text + (isChunk         ? "\n\nvoid main() {}\n"
                                             : isShadertoy() ? shadertoyMain(m_text)
                                                             : "");
        const char* text = source.data();
        const char* name = m_files.all().front().alias.c_str();
        const auto length = static_cast<int>(source.size());
        shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
        const std::string definitions = preamble(api);
        shader.setPreamble(definitions.c_str());
        const auto rules = static_cast<EShMessages>(setRules(shader, api) |
                                                    (isChunk ? EShMsgKeepUncalled : EShMsgDefault));
        const int versionUnlessStated = api == Api::WebGl || m_isHlsl ? 100
                                        : api == Api::OldOpenGl       ? 120
                                                                      : 450;
        Includer includer(m_files);
        const bool isParsed =
            shader.parse(GetDefaultResources(), versionUnlessStated, false, rules, includer);
        if (includer.refusal) {
            throw InputError(*includer.refusal);
        }
        if (!isParsed) {
            return {{}, shader.getInfoLog()};
        }
        glslang::TProgram program;
        program.addShader(&shader);
        const bool isLinked = program.link(rules) && program.mapIO();
        // For HLSL this is only a warning.
        const std::string log = program.getInfoLog();
        const bool lacksEntryPoint = log.find("Missing entry point") != std::string::npos ||
                                     log.find("Entry point not found") != std::string::npos;
        if (!isLinked || lacksEntryPoint) {
            return {{}, log, lacksEntryPoint};
        }
        glslang::TIntermediate& tree = *program.getIntermediate(m_stage);
#if GLSLANG_VERSION_MAJOR < 14
        markConditions(tree);
#endif
        glslang::SpvOptions options;
        options.generateDebugInfo = true;
        options.disableOptimizer = true;
        Attempt attempt;
        spv::SpvBuildLogger logger;
        glslang::GlslangToSpv(tree, attempt.words, &logger, &options);
        if (api > Api::NewerVulkan) {
            // Asking for a version of SPIR-V would have brought its rules, so the header has none.
            attempt.words.at(1) = glslang::EShTargetSpv_1_3;
        }
        return attempt;
    }

    const ReadOptions& m_options;
    SourceFiles m_files;
    const std::string& m_text;
    Dialect m_dialect;
    bool m_isHlsl;
    EShLanguage m_stage;
    /// The source has its own stand-in for NonUniformResourceIndex.
    bool m_hasOwnNonUniform = false;
};

} // namespace

Outcome compileWithGlslang(const Input& input) {
    [[maybe_unused]] static const bool isReady = glslang::InitializeProcess();
    return Compiler(input).compile();
}

} // namespace fixscope::shader
