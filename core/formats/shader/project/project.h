#pragma once

// fixscope.toml, which says how the shaders of a project are compiled and checked. docs/shaders.md
// has the format.

#include "core/formats/input.h"

#include <optional>

namespace fixscope::shader {

/// What a project says about one file.
struct ProjectSettings {
    /// The values that a macro takes in turn. None stands for leaving it undefined.
    using Permutation = std::vector<std::optional<std::string>>;

    /// `entry` is not used.
    ReadOptions options;
    std::vector<std::string> entryPoints;
    std::map<std::string, Permutation> permutations;
    /// The kinds of finding that are switched off.
    std::vector<std::string> disabled;
    bool isExcluded = false;
};

/// Reads the nearest fixscope.toml in the file's folder or above it. With none, the settings are
/// empty. Throws InputError.
ProjectSettings projectSettingsFor(const std::string& path);

} // namespace fixscope::shader
