#include "core/formats/shader/external.h"

#include "core/formats/shader/diagnostics.h"
#include "core/formats/shader/dialect.h"
#include "core/formats/shader/lexer.h"
#include "core/formats/spirv/module.h"
#include "core/support/system/process.h"
#include "core/support/system/scratch_folder.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace fixscope::shader {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::size_t mostIncludes = 2000;

/// What every compiler needs to be told. Each is asked for lines and for no optimisation.
struct CompileOrder {
    const ReadOptions& options;
    Dialect dialect;
    std::string source;
    std::string output;

    std::size_t stage() const {
        return static_cast<std::size_t>(std::ranges::find(stageNames, options.stage) -
                                        stageNames.begin());
    }
    std::string entry() const { return options.entry.empty() ? "main" : options.entry; }
    std::string vulkan() const {
        return dialect.hasPrefix("GL_NV_cooperative") || dialect.has("GL_KHR_cooperative_matrix")
                   ? "vulkan1.3"
                   : "vulkan1.2";
    }
};

Arguments forGlslang(const CompileOrder& order) {
    Arguments arguments{
        "-V",           "-g",           "-Od",        "--auto-map-bindings", "--auto-map-locations",
        "--target-env", order.vulkan(), "-S",         order.options.stage,   "-e",
        order.entry(),  "-o",           order.output, order.source};
    if (order.options.language == "hlsl") {
        arguments.emplace_back("-D");
    } else {
        arguments.insert(arguments.end(), {"--source-entrypoint", order.entry()});
    }
    // The other compilers allow #include unasked. Old versions of glslang lack this option.
    if (order.options.language == "glsl" && order.dialect.has("include") &&
        !order.dialect.has("GL_GOOGLE_include_directive")) {
        arguments.emplace_back("-P#extension GL_GOOGLE_include_directive : enable");
    }
    return arguments;
}

Arguments forGlslc(const CompileOrder& order) {
    return {"-x",
            order.options.language,
            "-g",
            "-O0",
            "-fauto-bind-uniforms",
            "-fauto-map-locations",
            "--target-env=" + order.vulkan(),
            "-fshader-stage=" + order.options.stage,
            "-fentry-point=" + order.entry(),
            "-o",
            order.output,
            order.source};
}

Arguments forDxc(const CompileOrder& order) {
    // In the order of stageNames. The ray tracing stages are compiled as a library.
    constexpr std::array<std::string_view, 14> profiles{
        "vs", "hs", "ds", "gs", "ps", "cs", "lib", "lib", "lib", "lib", "lib", "lib", "as", "ms"};
    const std::string_view profile = profiles.at(order.stage());
    Arguments arguments{"-spirv",
                        "-O0",
                        "-fspv-debug=line",
                        "-fspv-target-env=" + order.vulkan(),
                        "-T",
                        fmt::format("{}_6_6", profile),
                        "-Fo",
                        order.output,
                        order.source};
    if (profile != "lib") {
        arguments.insert(arguments.end(), {"-E", order.entry()});
    }
    if (order.dialect.hasPrefix("float16_t") || order.dialect.hasPrefix("uint16_t") ||
        order.dialect.hasPrefix("int16_t")) {
        arguments.emplace_back("-enable-16bit-types");
    }
    return arguments;
}

Arguments forSlang(const CompileOrder& order) {
    return {"-lang",
            order.options.language,
            order.source,
            "-entry",
            order.entry(),
            "-stage",
            std::string(stageAttributes.at(order.stage())),
            "-target",
            "spirv",
            "-g2",
            "-O0",
            "-fvk-use-entrypoint-name",
            "-o",
            order.output};
}

Arguments forNaga(const CompileOrder& order) {
    return {"-g", "--keep-coordinate-space", order.source, order.output};
}

struct ExternalCompiler {
    std::string_view name;
    std::vector<std::string_view> programs;
    std::vector<std::string_view> languages;
    Arguments (*arguments)(const CompileOrder&);
};

const ExternalCompiler& compilerNamed(std::string_view name) {
    static const std::vector<ExternalCompiler> compilers{
        {"glslang", {"glslang", "glslangValidator"}, {"glsl", "hlsl"}, forGlslang},
        {"glslc", {"glslc"}, {"glsl", "hlsl"}, forGlslc},
        {"dxc", {"dxc"}, {"hlsl"}, forDxc},
        {"slangc", {"slangc"}, {"slang", "hlsl", "glsl"}, forSlang},
        {"naga", {"naga"}, {"wgsl"}, forNaga}};
    return *std::ranges::find(compilers, name, &ExternalCompiler::name);
}

/// Copies the source and all that it may include into the scratch folder, each at its own absolute
/// path below that. So the compiler sees unsaved edits, and relative includes still lead right.
void mirror(SourceFiles& files, const ScratchFolder& scratch) {
    for (std::size_t next = 0; next < files.all().size() && next < mostIncludes; ++next) {
        const SourceFiles::File& file = files.all()[next];
        scratch.write(file.alias, file.section);
        for (const std::string& name : namedIncludes(file.section)) {
            files.include(name, &file);
        }
    }
}

/// A file that a macro names was not copied, so the real folders come after their mirrors.
void addPreprocessorOptions(const Input& input, const std::string& mirrorRoot,
                            Arguments& arguments) {
    const auto absolute = [](const std::string& path) {
        return std::filesystem::absolute(path.empty() ? "." : path).lexically_normal().string();
    };
    for (const std::string& define : input.options.defines) {
        arguments.push_back("-D" + define + (define.find('=') == std::string::npos ? "=1" : ""));
    }
    for (const std::string& folder : input.options.includeFolders) {
        arguments.push_back("-I" + mirrorRoot + absolute(folder));
    }
    arguments.push_back("-I" + absolute(std::filesystem::path(input.path).parent_path()));
    for (const std::string& folder : input.options.includeFolders) {
        arguments.push_back("-I" + absolute(folder));
    }
}

Outcome runCompiler(const ExternalCompiler& compiler, const std::string& program,
                    const Input& input) {
    const bool isWgsl = input.options.language == "wgsl";
    const ScratchFolder scratch;
    const std::string root = scratch.path() + "/files";
    SourceFiles files(input, root);
    // naga takes the language from the name alone.
    if (isWgsl && !input.path.ends_with(".wgsl")) {
        files.addToAlias(".wgsl");
    }
    mirror(files, scratch);
    const CompileOrder order{input.options, Dialect(input.bytes), files.all().front().alias,
                             scratch.path() + "/module.spv"};
    Arguments arguments = compiler.arguments(order);
    if (!isWgsl) {
        addPreprocessorOptions(input, root, arguments);
    }
    const WaitLimit limit(input.stop, longestCompile);
    const std::string log =
        Process(program, arguments, Process::Errors::WithOutput).communicate({}, limit);
    if (limit.isOverdue() || limit.stop.stop_requested()) {
        return failure(InputError(
            fmt::format("{} {}", compiler.name,
                        limit.isOverdue() ? "takes more than two minutes" : "was stopped")));
    }
    if (std::error_code absent; std::filesystem::file_size(order.output, absent) == 0 || absent) {
        return failure(log.empty()
                           ? InputError(fmt::format("{} failed without a message", compiler.name))
                           : errorIn(log, files),
                       log);
    }
    return {std::string(spirv::bytesOf(files.restoreIn(spirv::wordsIn(readFile(order.output))))),
            files.includes()};
}

} // namespace

std::optional<Outcome> compileWith(std::string_view name, const Input& input) {
    const ExternalCompiler& compiler = compilerNamed(name);
    if (std::ranges::count(compiler.languages, input.options.language) == 0) {
        throw InputError(fmt::format("{} does not compile {}", name, input.options.language));
    }
    // Another compiler cannot be kept to a folder.
    if (!input.confinedTo.empty()) {
        return {};
    }
    for (const std::string_view program : compiler.programs) {
        if (const std::optional<std::string> path = findOnPath(program)) {
            return runCompiler(compiler, *path, input);
        }
    }
    return {};
}

} // namespace fixscope::shader
