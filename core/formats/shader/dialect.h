#pragma once

#include <array>
#include <set>
#include <string_view>

namespace fixscope::shader {

/// The stages, by the names that glslang gives them.
inline constexpr std::array<std::string_view, 14> stageNames{
    "vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
    "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};

/// What can be told of a shader from its words alone. The text must outlive it.
class Dialect {
public:
    explicit Dialect(std::string_view text);

    bool isShader() const;
    bool isHlsl(std::string_view path) const;
    /// One of stageNames: the one that the text or its name gives, or else the one that its words
    /// betray. Empty if there is no telling.
    std::string_view stage(std::string_view path) const;
    /// One of stageNames, for that or for another usual name such as "fragment" or "ps".
    static std::string_view stageNamed(std::string_view name);
    bool has(std::string_view word) const { return m_words.contains(word); }
    bool hasPrefix(std::string_view prefix) const;

    /// 0 if there is no #version.
    int version = 0;

private:
    bool looksLikeHlsl() const;

    /// The words outside comments. A directive keeps its `#` unless a space follows that.
    std::set<std::string_view> m_words;
    std::string_view m_pragmaStage;
    bool m_hasVoidMain = false;
};

} // namespace fixscope::shader
