#include "core/formats/shader/dialect.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace fixscope::shader {
namespace {

using namespace std::string_view_literals;

/// How the first word of a shader may start. Prose and other languages mostly start otherwise.
constexpr std::array openings{
    "#version"sv,  "#extension"sv,  "#define"sv,   "#if"sv,         "#include"sv,   "#pragma"sv,
    "#line"sv,     "#undef"sv,      "precision"sv, "uniform"sv,     "layout"sv,     "in"sv,
    "out"sv,       "attribute"sv,   "varying"sv,   "const"sv,       "struct"sv,     "void"sv,
    "float"sv,     "half"sv,        "uint"sv,      "bool"sv,        "vec"sv,        "mat"sv,
    "highp"sv,     "mediump"sv,     "lowp"sv,      "flat"sv,        "static"sv,     "typedef"sv,
    "cbuffer"sv,   "Texture"sv,     "Sampler"sv,   "sampler"sv,     "RW"sv,         "Structured"sv,
    "Buffer"sv,    "ByteAddress"sv, "Constant"sv,  "groupshared"sv, "numthreads"sv, "vk"sv,
    "namespace"sv, "Raytracing"sv,  "Append"sv,    "Consume"sv,     "Subpass"sv};

struct StageAlias {
    std::string_view alias;
    std::string_view stage;
};
constexpr std::array<StageAlias, 21> stageAliases{
    {{"vertex", "vert"},   {"vs", "vert"},          {"vsh", "vert"},   {"fragment", "frag"},
     {"fs", "frag"},       {"fsh", "frag"},         {"pixel", "frag"}, {"ps", "frag"},
     {"compute", "comp"},  {"cs", "comp"},          {"csh", "comp"},   {"geometry", "geom"},
     {"gs", "geom"},       {"tesscontrol", "tesc"}, {"hull", "tesc"},  {"hs", "tesc"},
     {"tesseval", "tese"}, {"domain", "tese"},      {"ds", "tese"},    {"glslv", "vert"},
     {"glslf", "frag"}}};

/// Words that only one stage has a use for. The first that is found decides.
constexpr std::array<StageAlias, 19> stageClues{{{"SetMeshOutputsEXT", "mesh"},
                                                 {"EmitMeshTasksEXT", "task"},
                                                 {"local_size_x", "comp"},
                                                 {"local_size_x_id", "comp"},
                                                 {"numthreads", "comp"},
                                                 {"EmitVertex", "geom"},
                                                 {"maxvertexcount", "geom"},
                                                 {"gl_TessCoord", "tese"},
                                                 {"gl_TessLevelOuter", "tesc"},
                                                 {"gl_Position", "vert"},
                                                 {"gl_Frag", "frag"},
                                                 {"SV_Target", "frag"},
                                                 {"SV_TARGET", "frag"},
                                                 {"discard", "frag"},
                                                 {"dFd", "frag"},
                                                 {"fwidth", "frag"},
                                                 {"SV_Position", "vert"},
                                                 {"SV_POSITION", "vert"},
                                                 {"texture", "frag"}}};

bool isInWord(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

/// Takes the next word that is outside any comment. Empty at the end.
std::string_view takeWord(std::string_view& text) {
    while (!text.empty() && !isInWord(text.front()) && text.front() != '#') {
        const std::size_t end = text.starts_with("//")   ? text.find_first_of("\r\n")
                                : text.starts_with("/*") ? text.find("*/", 2)
                                                         : 0;
        text.remove_prefix(std::min(end, text.size() - 1) + 1);
    }
    std::size_t length = text.empty() ? 0 : 1;
    while (length < text.size() && isInWord(text[length])) {
        ++length;
    }
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(length);
    return word;
}

} // namespace

Dialect::Dialect(std::string_view text) {
    std::string_view previous;
    for (std::string_view word = takeWord(text); !word.empty();
         previous = std::exchange(word, takeWord(text))) {
        if (std::string_view rest = text; word == "#" && takeWord(rest) == "version") {
            text = rest;
            word = "#version";
        }
        const auto opens = [&](std::string_view opening) { return word.starts_with(opening); };
        if (previous.empty() && std::ranges::none_of(openings, opens)) {
            return;
        }
        m_words.insert(word);
        m_hasVoidMain |= previous == "void" && word == "main";
        if (previous == "#version" && version == 0) {
            std::from_chars(word.data(), word.data() + word.size(), version);
        } else if (previous == "shader_stage") {
            m_pragmaStage = word;
        }
    }
}

bool Dialect::hasPrefix(std::string_view prefix) const {
    const auto found = m_words.lower_bound(prefix);
    return found != m_words.end() && found->starts_with(prefix);
}

bool Dialect::looksLikeHlsl() const {
    return version == 0 && (hasPrefix("SV_") || has("numthreads") ||
                            (has("float4") && (hasPrefix("TEXCOORD") || hasPrefix("COLOR"))));
}

bool Dialect::isShader() const {
    return version != 0 || m_hasVoidMain || looksLikeHlsl();
}

bool Dialect::isHlsl(std::string_view path) const {
    return looksLikeHlsl() || (version == 0 && path.ends_with(".hlsl"));
}

std::string_view Dialect::stageNamed(std::string_view name) {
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

} // namespace fixscope::shader
