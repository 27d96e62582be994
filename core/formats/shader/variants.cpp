#include "core/formats/shader/dialect.h"
#include "core/formats/shader/entry_points.h"
#include "core/formats/shader/external.h"
#include "core/formats/shader/project/project.h"
#include "core/formats/shader/read.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <span>

namespace fixscope::shader {
namespace {

constexpr std::size_t mostVariants = 1024;

std::string_view macroOf(std::string_view define) {
    return define.substr(0, define.find('='));
}

bool defines(const ReadOptions& options, std::string_view macro) {
    return std::ranges::count(options.defines, macro, macroOf) != 0;
}

void requireOneOf(std::string_view what, const std::string& name,
                  std::span<const std::string_view> names) {
    if (!name.empty() && std::ranges::count(names, name) == 0) {
        throw InputError(fmt::format("there is no {0} `{1}`; give --{0} one of {2}", what,
                                     oneLine(name), fmt::join(names, ", ")));
    }
}

/// What the user asks for wins over what the project says.
ReadOptions withProject(ReadOptions options, const ProjectSettings& project) {
    for (const auto field : {&ReadOptions::stage, &ReadOptions::language, &ReadOptions::compiler}) {
        options.*field = (options.*field).empty() ? project.options.*field : options.*field;
    }
    // A later section wins over an earlier one.
    for (auto define = project.options.defines.rbegin(); define != project.options.defines.rend();
         ++define) {
        if (!defines(options, macroOf(*define)) &&
            !project.permutations.contains(std::string(macroOf(*define)))) {
            options.defines.push_back(*define);
        }
    }
    std::ranges::copy(project.options.includeFolders, std::back_inserter(options.includeFolders));
    if (const std::string_view stage = Dialect::stageNamed(options.stage); !stage.empty()) {
        options.stage = stage;
    }
    requireOneOf("stage", options.stage, stageNames);
    requireOneOf("language", options.language, languageNames);
    requireOneOf("compiler", options.compiler, compilerNames);
    for (const std::string& define : options.defines) {
        if (macroOf(define).empty()) {
            throw InputError("a define is written NAME or NAME=VALUE");
        }
    }
    return options;
}

std::string languageOf(const Dialect& dialect, const std::string& path) {
    switch (const Language language = dialect.language(path)) {
    case Language::Godot:
        throw InputError("this is Godot's shading language, which only Godot compiles; open the "
                         "SPIR-V or GLSL that it makes, as a frame capture holds it");
    case Language::ShaderLab:
        throw InputError("this is Unity's ShaderLab, which only Unity compiles; open the HLSL "
                         "program in it, or the SPIR-V that Unity makes");
    case Language::Metal:
        throw InputError(
            "this is Metal, which Fixscope does not read; if it was made from SPIR-V, open that");
    default:
        return std::string(languageNames.at(static_cast<std::size_t>(language)));
    }
}

/// The entry points to compile, each with its stage where that can be told.
std::vector<EntryPoint> entryPointsOf(const Input& input, const ReadOptions& options,
                                      const ProjectSettings& project, const Dialect& dialect) {
    const std::vector<EntryPoint> found =
        options.language == "glsl" ? stageSections(input.bytes) : hlslEntryPoints(input.bytes);
    std::vector<EntryPoint> chosen;
    for (const std::string& name :
         options.entry.empty() ? project.entryPoints : std::vector{options.entry}) {
        const auto known = std::ranges::find(found, name, &EntryPoint::function);
        chosen.push_back({name, known == found.end() ? "" : known->stage});
    }
    chosen = chosen.empty() ? found : chosen;
    if (std::ranges::count(chosen, options.stage, &EntryPoint::stage) != 0 &&
        !options.stage.empty()) {
        std::erase_if(chosen,
                      [&](const EntryPoint& entry) { return entry.stage != options.stage; });
    }
    chosen.resize(std::max<std::size_t>(chosen.size(), 1));
    for (EntryPoint& entry : chosen) {
        // A chunk is taken for part of a fragment shader, where the most can go wrong.
        const bool isChunk = entry.function.empty() && !dialect.hasEntryPoint();
        const std::string_view byName = dialect.stage(input.path);
        entry.stage = !options.stage.empty()      ? Dialect::stageNamed(options.stage)
                      : !entry.stage.empty()      ? entry.stage
                      : byName.empty() && isChunk ? "frag"
                                                  : byName;
    }
    // The one that opens by default is `main`, or else one that has derivatives or barriers.
    std::ranges::stable_sort(chosen, {}, [](const EntryPoint& entry) {
        return entry.function == "main"                         ? 0
               : entry.stage == "frag" || entry.stage == "comp" ? 1
                                                                : 2;
    });
    return chosen;
}

std::vector<Variant> permuted(const std::vector<Variant>& variants, const std::string& macro,
                              const ProjectSettings::Permutation& values) {
    if (variants.size() * values.size() > mostVariants) {
        throw InputError(
            fmt::format("fixscope.toml gives this file more than {} permutations", mostVariants));
    }
    std::vector<Variant> all;
    for (const Variant& variant : variants) {
        for (const std::optional<std::string>& value : values) {
            Variant& added = all.emplace_back(variant);
            if (value) {
                added.options.defines.push_back(
                    added.permutation.emplace_back(macro + '=' + *value));
            }
        }
    }
    return all;
}

} // namespace

std::vector<Variant> variantsOf(const Input& input) {
    const ProjectSettings project =
        input.confinedTo.empty() ? projectSettingsFor(input.path) : ProjectSettings();
    const Dialect dialect(input.bytes);
    ReadOptions options = withProject(input.options, project);
    if (options.language.empty()) {
        options.language = languageOf(dialect, input.path);
    }
    // naga puts all of a text's entry points in one module.
    if (options.language == "wgsl") {
        return {{options}};
    }
    std::vector<Variant> variants;
    for (const auto& [function, stage] : entryPointsOf(input, options, project, dialect)) {
        if (stage.empty()) {
            throw InputError(fmt::format(
                "neither the name nor the text tells this shader's stage; give --stage one of {}",
                fmt::join(stageNames, ", ")));
        }
        Variant& variant = variants.emplace_back(Variant{options});
        variant.options.entry = function;
        variant.options.stage = stage;
    }
    // A macro that the text cannot see would only repeat the work.
    const bool seesAll = dialect.hasAny({"include", "import", "__include"});
    for (const auto& [macro, values] : project.permutations) {
        if (!defines(options, macro) && (seesAll || dialect.has(macro))) {
            variants = permuted(variants, macro, values);
        }
    }
    return variants;
}

} // namespace fixscope::shader
