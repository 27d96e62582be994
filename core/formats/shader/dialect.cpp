#include "core/formats/shader/dialect.h"

#include "core/formats/shader/lexer.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>
#include <utility>

namespace fixscope::shader {
namespace {

using namespace std::string_view_literals;

/// How the first word of a shader may start. Prose and other languages mostly start otherwise.
constexpr std::array openings{
    "precision"sv, "uniform"sv,    "layout"sv,  "in"sv,          "out"sv,        "attribute"sv,
    "varying"sv,   "const"sv,      "struct"sv,  "void"sv,        "float"sv,      "half"sv,
    "uint"sv,      "bool"sv,       "vec"sv,     "ivec"sv,        "uvec"sv,       "mat"sv,
    "highp"sv,     "mediump"sv,    "lowp"sv,    "flat"sv,        "static"sv,     "shared"sv,
    "typedef"sv,   "template"sv,   "cbuffer"sv, "Texture"sv,     "Sampler"sv,    "sampler"sv,
    "RW"sv,        "Structured"sv, "Buffer"sv,  "ByteAddress"sv, "Constant"sv,   "groupshared"sv,
    "namespace"sv, "Raytracing"sv, "Append"sv,  "Consume"sv,     "Subpass"sv,    "Parameter"sv,
    "import"sv,    "module"sv,     "public"sv,  "enum"sv,        "using"sv,      "fn"sv,
    "var"sv,       "alias"sv,      "enable"sv,  "override"sv,    "diagnostic"sv, "shader_type"sv,
    "Shader"sv,    "["sv,          "@"sv};
constexpr std::array openingDirectives{"version"sv, "extension"sv, "define"sv, "if"sv,   "ifdef"sv,
                                       "ifndef"sv,  "include"sv,   "pragma"sv, "line"sv, "undef"sv,
                                       "type"sv,    "shader"sv,    "import"sv};

struct StageAlias {
    std::string_view alias;
    std::string_view stage;
};
constexpr auto stageAliases = std::to_array<StageAlias>({{"vs", "vert"},
                                                         {"vsh", "vert"},
                                                         {"fs", "frag"},
                                                         {"fsh", "frag"},
                                                         {"pixel", "frag"},
                                                         {"ps", "frag"},
                                                         {"cs", "comp"},
                                                         {"csh", "comp"},
                                                         {"gs", "geom"},
                                                         {"gsh", "geom"},
                                                         {"tesscontrol", "tesc"},
                                                         {"hs", "tesc"},
                                                         {"tesseval", "tese"},
                                                         {"ds", "tese"},
                                                         {"glslv", "vert"},
                                                         {"glslf", "frag"}});

/// Words that only one stage has a use for. The first that is found decides.
constexpr auto stageClues = std::to_array<StageAlias>({{"SetMeshOutputsEXT", "mesh"},
                                                       {"EmitMeshTasksEXT", "task"},
                                                       {"local_size_x", "comp"},
                                                       {"local_size_x_id", "comp"},
                                                       {"numthreads", "comp"},
                                                       {"EmitVertex", "geom"},
                                                       {"maxvertexcount", "geom"},
                                                       {"gl_TessCoord", "tese"},
                                                       {"gl_TessLevelOuter", "tesc"},
                                                       {"gl_Position", "vert"},
                                                       {"mainImage", "frag"},
                                                       {"gl_LocalInvocation", "comp"},
                                                       {"gl_GlobalInvocation", "comp"},
                                                       {"barrier", "comp"},
                                                       {"GroupMemoryBarrier", "comp"},
                                                       {"gl_Frag", "frag"},
                                                       {"SV_Target", "frag"},
                                                       {"SV_TARGET", "frag"},
                                                       {"discard", "frag"},
                                                       {"dFd", "frag"},
                                                       {"fwidth", "frag"},
                                                       {"SV_Position", "vert"},
                                                       {"SV_POSITION", "vert"},
                                                       {"texture", "frag"}});

} // namespace

Dialect::Dialect(std::string_view text) : m_opensLikeShader(opensLikeShader(text)) {
    std::string_view previous;
    std::string_view beforePrevious;
    bool isInUniform = false;
    for (const auto& [word, isInDirective] : lex(text)) {
        m_words.insert(word);
        m_hasVoidMain |= previous == "void" && word == "main";
        m_hasFunction |= previous == ")" && word == "{";
        m_hasWgslFunction |= beforePrevious == "fn" && word == "(" &&
                             std::isalpha(static_cast<unsigned char>(previous.front())) != 0;
        isInUniform = word == "uniform" || (isInUniform && word != ";");
        if (isInUniform) {
            m_uniforms.insert(word);
        }
        if (beforePrevious == "#" && previous == "version" && version == 0) {
            std::from_chars(word.data(), word.data() + word.size(), version);
        } else if (beforePrevious == "shader_stage") {
            m_pragmaStage = word;
        }
        beforePrevious = std::exchange(previous, word);
    }
}

bool Dialect::opensLikeShader(std::string_view text) {
    const std::vector<Lexeme> first = lex(text, 2);
    if (first.size() < 2) {
        return false;
    }
    return first[0].isInDirective ? std::ranges::count(openingDirectives, first[1].text) != 0
                                  : std::ranges::any_of(openings, [&](std::string_view opening) {
                                        return first[0].text.starts_with(opening);
                                    });
}

bool Dialect::hasAny(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return has(word); });
}

bool Dialect::hasPrefix(std::string_view prefix) const {
    const auto found = m_words.lower_bound(prefix);
    return found != m_words.end() && found->starts_with(prefix);
}

bool Dialect::hasGlslTypes() const {
    return hasAny({"vec2", "vec3", "vec4", "ivec2", "uvec2", "uvec3", "mat3", "mat4"});
}

bool Dialect::looksLikeHlsl() const {
    return version == 0 &&
           (hasPrefix("SV_") || hasAny({"numthreads", "cbuffer", "SamplerState", "groupshared"}) ||
            (hasAny({"float2", "float3", "float4", "half3", "half4"}) && !hasGlslTypes()));
}

bool Dialect::hasEntryPoint() const {
    return m_hasVoidMain || isShadertoy() ||
           (looksLikeHlsl() && (hasAny({"main", "numthreads", "shader", "SV_Target", "SV_TARGET",
                                        "SV_Target0", "SV_VertexID"})));
}

bool Dialect::isShader() const {
    // C, C++ and the scripts that hold shaders in strings use some of the same words.
    const bool isHostCode =
        hasAny({"std", "char", "nullptr", "NULL", "function", "def", "__global__", "String", "`"});
    const Language guess = language({});
    return m_opensLikeShader &&
           (version != 0 || (m_hasVoidMain && !hasAny({"import", "String", "`"})) ||
            guess > Language::Slang || (looksLikeHlsl() && hasPrefix("SV_")) ||
            (!isHostCode && (m_hasFunction || hasEntryPoint()) &&
             (looksLikeHlsl() || hasGlslTypes() || has("sampler2D"))));
}

Language Dialect::language(std::string_view path) const {
    // RetroArch's .slang files are GLSL.
    if (version != 0) {
        return Language::Glsl;
    }
    if (m_hasWgslFunction &&
        (hasAny({"vec2f", "vec3f", "vec4f", "vec2", "vec3", "vec4", "workgroup_size"})) &&
        !hasAny({"pub", "mut", "void"})) {
        return Language::Wgsl;
    }
    if (has("shader_type") && hasAny({"canvas_item", "spatial", "particles", "sky", "fog"})) {
        return Language::Godot;
    }
    if (has("SubShader")) {
        return Language::ShaderLab;
    }
    if (has("metal_stdlib")) {
        return Language::Metal;
    }
    if (path.ends_with(".slang") ||
        (looksLikeHlsl() &&
         hasAny({"import", "ParameterBlock", "Sampler2D", "__init", "__generic"}))) {
        return Language::Slang;
    }
    return looksLikeHlsl() || path.ends_with(".hlsl") ? Language::Hlsl : Language::Glsl;
}

std::string_view Dialect::stageNamed(std::string_view name) {
    if (const auto* attribute = std::ranges::find(stageAttributes, name);
        attribute != stageAttributes.end()) {
        return stageNames.at(static_cast<std::size_t>(attribute - stageAttributes.begin()));
    }
    if (const auto* own = std::ranges::find(stageNames, name); own != stageNames.end()) {
        return *own;
    }
    const auto* found = std::ranges::find(stageAliases, name, &StageAlias::alias);
    return found == stageAliases.end() ? std::string_view() : found->stage;
}

std::string_view Dialect::stage(std::string_view path) const {
    std::string_view found = stageNamed(m_pragmaStage);
    // From the end of the file's name: blur.frag, blur.frag.glsl, blur_ps.hlsl.
    std::string_view name = path.substr(path.rfind('/') + 1);
    while (found.empty()) {
        const std::size_t separator = name.find_last_of("._-");
        if (separator == std::string_view::npos) {
            break;
        }
        found = stageNamed(name.substr(separator + 1));
        name = name.substr(0, separator);
    }
    for (const auto& [clue, stage] : stageClues) {
        found = found.empty() && hasPrefix(clue) ? stage : found;
    }
    return found;
}

FileRole roleByName(std::string_view path) {
    constexpr std::array shaders{"spv"sv,     "spvasm"sv, "spirv"sv,    "glsl"sv,  "hlsl"sv,
                                 "slang"sv,   "wgsl"sv,   "gdshader"sv, "metal"sv, "shader"sv,
                                 "compute"sv, "fx"sv,     "vsh"sv,      "fsh"sv,   "gsh"sv,
                                 "glslv"sv,   "glslf"sv};
    constexpr std::array headers{"hlsli"sv, "glsli"sv, "glslh"sv, "glslinc"sv,
                                 "fxh"sv,   "cginc"sv, "slangh"sv};
    path.remove_suffix(path.ends_with(".gz") ? 3 : 0);
    std::string extension(path.substr(std::min(path.rfind('.'), path.size() - 1) + 1));
    for (char& letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    if (std::ranges::count(shaders, extension) + std::ranges::count(stageNames, extension) != 0) {
        return FileRole::Shader;
    }
    return std::ranges::count(headers, extension) != 0 ? FileRole::Header : FileRole::Other;
}

} // namespace fixscope::shader
