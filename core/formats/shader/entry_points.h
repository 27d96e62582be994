#pragma once

// One source file may hold several shaders: as functions in HLSL and Slang, or as sections of GLSL
// under `#pragma stage`.

#include <string>
#include <string_view>
#include <vector>

namespace fixscope::shader {

struct EntryPoint {
    /// Empty for `main` in GLSL.
    std::string function;
    /// One of stageNames, or empty if the text does not tell.
    std::string_view stage;
};

/// The functions that have a stage's attributes or semantics, in the order of the text.
std::vector<EntryPoint> hlslEntryPoints(std::string_view text);

/// An entry point for each stage that has a section. A section starts at `#pragma stage vertex`,
/// `#type vertex` or `#shader vertex`, and what stands before the first belongs to all.
std::vector<EntryPoint> stageSections(std::string_view text);
/// The text as that stage sees it. Other lines are left blank, so that line numbers stay right.
std::string sectionFor(std::string_view text, std::string_view stage);

} // namespace fixscope::shader
