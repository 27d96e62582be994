#include "app/helpers/shader/conditions.h"
#include "app/helpers/shader/source_files.h"
#include "app/helpers/shader/tools.h"
#include "core/formats/shader/dialect.h"
#include "core/support/system/file.h"
#include "core/support/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <regex>

namespace fixscope::shader {
namespace {

using Texts = std::map<std::string, std::string>;

constexpr std::size_t deepestInclude = 64;
constexpr std::size_t mostErrors = 20;

/// Looks beside the including file and then in the include folders.
class Includer final : public glslang::TShader::Includer {
public:
    Includer(const Input& input, SourceFiles& files) : m_input(input), m_files(files) {}

    IncludeResult* includeLocal(const char* name, const char* from, std::size_t depth) override {
        const SourceFiles::File* including = m_files.withAlias(from);
        const std::filesystem::path beside = including == nullptr ? m_input.path : including->path;
        return take(beside.parent_path() / name, depth);
    }
    IncludeResult* includeSystem(const char* name, const char* /*from*/,
                                 std::size_t depth) override {
        for (const std::filesystem::path folder : m_input.options.includeFolders) {
            if (IncludeResult* found = take(folder / name, depth)) {
                return found;
            }
        }
        return nullptr;
    }
    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    IncludeResult* take(const std::filesystem::path& asked, std::size_t depth) {
        const std::string path = asked.lexically_normal();
        if (depth > deepestInclude) {
            throw InputError(fmt::format("includes are nested more than {} deep at {}",
                                         deepestInclude, oneLine(path)));
        }
        std::error_code unreadable;
        const SourceFiles::File* file = m_files.withPath(path);
        if (file == nullptr && m_input.includes.contains(path)) {
            file = &m_files.add(path, m_input.includes.at(path));
        } else if (file == nullptr && std::filesystem::is_regular_file(path, unreadable)) {
            if (!m_input.mayRead(path)) {
                throw InputError(oneLine(path) + " is outside the lesson's folder");
            }
            file = &m_files.add(path, readFile(path));
        }
        return file == nullptr
                   ? nullptr
                   : new IncludeResult(file->alias, file->text.data(), file->text.size(), nullptr);
    }

    const Input& m_input;
    SourceFiles& m_files;
};

/// The rules to read a text by. OpenGL's are those of a driver, which asks for no locations or
/// bindings and knows the oldest versions. glslang writes SPIR-V from them all the same.
enum class Api : std::uint8_t { FirstVulkan, NewerVulkan, OpenGl, WebGl };

struct Attempt {
    std::vector<std::uint32_t> words;
    std::string log;
};

class Compiler {
public:
    Compiler(const Input& input, SourceFiles& files)
        : m_input(input), m_files(files), m_includer(input, files), m_dialect(input.bytes),
          m_isHlsl(m_dialect.isHlsl(input.path)), m_stage(chooseStage()) {}

    /// If no rules fit, the errors are those of the rules that got furthest.
    std::vector<std::uint32_t> compile() {
        std::optional<InputError> best;
        for (const Api api : apis()) {
            Attempt attempt = tryAs(api);
            if (!attempt.words.empty()) {
                return m_files.restoreIn(attempt.words);
            }
            InputError error = errorsIn(attempt.log);
            if (!best || error.place().line > best->place().line) {
                best = std::move(error);
            }
        }
        throw InputError(*best);
    }

private:
    EShLanguage chooseStage() const {
        const std::string& asked = m_input.options.stage;
        const std::string_view stage =
            asked.empty() ? m_dialect.stage(m_input.path) : Dialect::stageNamed(asked);
        if (stage.empty()) {
            throw InputError(fmt::format(
                "{}; give --stage one of {}",
                asked.empty() ? "neither the name nor the text tells this shader's stage"
                              : fmt::format("there is no stage `{}`", oneLine(asked)),
                fmt::join(stageNames, ", ")));
        }
        return static_cast<EShLanguage>(std::ranges::find(stageNames, stage) - stageNames.begin());
    }

    /// Like glslang's own command, this asks for no newer a SPIR-V than the text needs.
    std::vector<Api> apis() const {
        const bool needsNewer = m_stage > EShLangCompute || m_dialect.has("GL_EXT_ray_query") ||
                                m_dialect.hasPrefix("GL_KHR_shader_subgroup") ||
                                m_dialect.hasPrefix("Wave") || m_dialect.hasPrefix("QuadRead");
        if (m_isHlsl) {
            return {needsNewer ? Api::NewerVulkan : Api::FirstVulkan};
        }
        if (m_dialect.version == 0) {
            return {Api::WebGl, Api::OpenGl};
        }
        if (m_dialect.version < 140 || m_dialect.version == 300) {
            return {Api::OpenGl};
        }
        return needsNewer ? std::vector{Api::NewerVulkan, Api::OpenGl}
                          : std::vector{Api::FirstVulkan, Api::OpenGl, Api::NewerVulkan};
    }

    std::string preamble(Api api) const {
        std::string text = m_isHlsl ? "" : "#extension GL_GOOGLE_include_directive : enable\n";
        // WebGL's frameworks turn this on for their users.
        text += api == Api::WebGl ? "#extension GL_OES_standard_derivatives : enable\n" : "";
        // glslang knows this function, but cannot write SPIR-V for it.
        text += api == Api::OpenGl
                    ? "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n"
                    : "";
        for (std::string define : m_input.options.defines) {
            const std::size_t equals = define.find('=');
            equals == std::string::npos ? define.append(" 1") : define.replace(equals, 1, " ");
            text += "#define " + oneLine(define) + '\n';
        }
        return text;
    }

    Attempt tryAs(Api api) {
        glslang::TShader shader(m_stage);
        const char* text = m_input.bytes.data();
        const char* name = m_files.all().front().alias.c_str();
        const auto length = static_cast<int>(m_input.bytes.size());
        shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
        const std::string definitions = preamble(api);
        shader.setPreamble(definitions.c_str());
        const std::string entry = m_input.options.entry.empty() ? "main" : m_input.options.entry;
        shader.setEntryPoint(entry.c_str());
        if (!m_isHlsl && entry != "main") {
            shader.setSourceEntryPoint(entry.c_str());
        }
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        int messages =
            EShMsgDebugInfo | EShMsgCascadingErrors | (m_isHlsl ? EShMsgReadHlsl : EShMsgDefault);
        const bool isVulkan = api == Api::FirstVulkan || api == Api::NewerVulkan;
        if (isVulkan) {
            const bool needsNewer = api == Api::NewerVulkan;
            shader.setEnvInput(m_isHlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, m_stage,
                               glslang::EShClientVulkan, 100);
            shader.setEnvClient(glslang::EShClientVulkan, needsNewer
                                                              ? glslang::EShTargetVulkan_1_2
                                                              : glslang::EShTargetVulkan_1_0);
            shader.setEnvTarget(glslang::EShTargetSpv,
                                needsNewer ? glslang::EShTargetSpv_1_5 : glslang::EShTargetSpv_1_0);
            messages |= EShMsgSpvRules | EShMsgVulkanRules;
        }
        const auto rules = static_cast<EShMessages>(messages);
        const int versionUnlessStated = api == Api::OpenGl ? 120 : 100;
        if (!shader.parse(GetDefaultResources(), versionUnlessStated, false, rules, m_includer)) {
            return {{}, shader.getInfoLog()};
        }
        glslang::TProgram program;
        program.addShader(&shader);
        const bool isLinked = program.link(rules) && program.mapIO();
        // For HLSL this is only a warning.
        const std::string log = program.getInfoLog();
        if (log.find("Missing entry point") != std::string::npos ||
            log.find("Entry point not found") != std::string::npos) {
            throw InputError(fmt::format(
                "there is no function `{}`; name the entry point with --entry", oneLine(entry)));
        }
        if (!isLinked) {
            return {{}, log};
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
        if (!isVulkan) {
            // Asking for a version of SPIR-V would have brought its rules, so the header has none.
            attempt.words.at(1) = glslang::EShTargetSpv_1_3;
        }
        return attempt;
    }

    /// The first error, with a line after its cause for each further faulty line of the source.
    /// What else glslang says of a line mostly follows from its first complaint.
    InputError errorsIn(const std::string& log) const {
        std::vector<InputError> errors;
        for (std::size_t start = log.find("ERROR: ");
             start != std::string::npos && errors.size() < mostErrors;
             start = log.find("ERROR: ", log.find('\n', start))) {
            const std::string line =
                log.substr(start, std::min<std::size_t>(log.find('\n', start) - start, 2000));
            InputError error = parseError(line);
            const auto sharesLine = [&](const InputError& other) {
                return other.file() == error.file() && other.place().line == error.place().line;
            };
            const bool isSummary =
                error.place().line == 0 || line.find("compilation terminated") != std::string::npos;
            if (errors.empty() || (!isSummary && std::ranges::none_of(errors, sharesLine))) {
                errors.push_back(std::move(error));
            }
        }
        if (errors.empty()) {
            return {{}, {}, oneLine(log)};
        }
        std::string causes = errors.front().what();
        for (const InputError& error : std::span(errors).subspan(1)) {
            causes += '\n' + error.describe(m_files.all().front().path);
        }
        return {errors.front().file(), errors.front().place(), causes};
    }

    /// glslang writes `ERROR: FILE:LINE: 'token' : cause`, and gives no column.
    InputError parseError(const std::string& line) const {
        static const std::regex form("ERROR: (.*?):([0-9]{1,9}): (?:'(.*?)' ?: )? *(.*?) *");
        std::smatch parts;
        if (!std::regex_match(line, parts, form)) {
            return {{}, {}, oneLine(line.substr(std::strlen("ERROR: ")))};
        }
        const SourceFiles::File* file = m_files.withAlias(parts[1].str());
        file = file == nullptr ? &m_files.all().front() : file;
        const std::size_t number = std::max(std::stoul(parts[2]), 1UL);
        const std::string token = parts[3];
        return {file == &m_files.all().front() ? "" : file->path,
                {number, columnOf(token, file->text, number)},
                oneLine((token.empty() ? "" : '`' + token + "`: ") + parts[4].str())};
    }

    static std::size_t columnOf(std::string_view token, std::string_view rest, std::size_t line) {
        for (; line > 1 && rest.find('\n') != std::string_view::npos; --line) {
            rest.remove_prefix(rest.find('\n') + 1);
        }
        const std::size_t found = rest.substr(0, rest.find('\n')).find(token);
        return found == std::string_view::npos ? 1 : found + 1;
    }

    const Input& m_input;
    const SourceFiles& m_files;
    Includer m_includer;
    Dialect m_dialect;
    bool m_isHlsl;
    EShLanguage m_stage;
};

} // namespace

std::vector<std::uint32_t> compile(const Input& input, Texts& includes) {
    glslang::InitializeProcess();
    SourceFiles files;
    files.add(input.path.empty() || input.path == "-" ? "<stdin>" : input.path, input.bytes);
    std::vector<std::uint32_t> words = Compiler(input, files).compile();
    for (auto file = std::next(files.all().begin()); file != files.all().end(); ++file) {
        includes[file->path] = file->text;
    }
    return words;
}

} // namespace fixscope::shader
