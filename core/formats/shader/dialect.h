#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string_view>

namespace fixscope::shader {

/// The stages, by the names that glslang gives them.
inline constexpr std::array<std::string_view, 14> stageNames{
    "vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
    "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};
/// The same stages as HLSL's and Slang's `[shader]` attribute names them.
inline constexpr std::array<std::string_view, 14> stageAttributes{
    "vertex",  "hull",          "domain",        "geometry", "fragment",
    "compute", "raygeneration", "intersection",  "anyhit",   "closesthit",
    "miss",    "callable",      "amplification", "mesh"};

/// No compiler that we can run takes the last three. They are known so that they can be named.
enum class Language : std::uint8_t { Glsl, Hlsl, Slang, Wgsl, Godot, ShaderLab, Metal };
/// The names that `--language` takes, in the order of Language.
inline constexpr std::array<std::string_view, 4> languageNames{"glsl", "hlsl", "slang", "wgsl"};

/// What can be told of a shader from its words alone. The text must outlive it.
class Dialect {
public:
    explicit Dialect(std::string_view text);

    /// A quick first test, which prose and most other languages fail at their first word.
    static bool opensLikeShader(std::string_view text);
    bool isShader() const;
    /// Whether it seems to be a whole shader, rather than a header or another chunk of one.
    bool hasEntryPoint() const;
    bool isShadertoy() const { return has("mainImage") && !m_hasVoidMain; }
    /// The name decides only between languages that look alike.
    Language language(std::string_view path) const;
    /// One of stageNames: the one that the text or its name gives, or else the one that its words
    /// betray. Empty if there is no telling.
    std::string_view stage(std::string_view path) const;
    /// One of stageNames, for that or for another usual name such as "fragment" or "ps".
    static std::string_view stageNamed(std::string_view name);

    bool has(std::string_view word) const { return m_words.contains(word); }
    bool hasAny(std::initializer_list<std::string_view> words) const;
    bool hasPrefix(std::string_view prefix) const;
    bool declaresUniform(std::string_view name) const { return m_uniforms.contains(name); }

    /// 0 if there is no #version.
    int version = 0;

private:
    bool hasGlslTypes() const;
    bool looksLikeHlsl() const;

    /// The words outside comments.
    std::set<std::string_view> m_words;
    std::set<std::string_view> m_uniforms;
    std::string_view m_pragmaStage;
    bool m_opensLikeShader;
    bool m_hasVoidMain = false;
    bool m_hasFunction = false;
    bool m_hasWgslFunction = false;
};

/// What a file's extension says that it is. This never decides how a file is read, only whether
/// it would be wrong to pass over it.
enum class FileRole : std::uint8_t { Other, Header, Shader };
FileRole roleByName(std::string_view path);

} // namespace fixscope::shader
