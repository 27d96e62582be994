#pragma once

#include "core/support/system/file.h"

#include <map>
#include <stop_token>
#include <string>
#include <vector>

namespace fixscope {

/// A user's choices about how a file becomes a module, as typed.
struct ReadOptions {
    /// Passes of the format's own optimiser, to run first.
    std::string prepare;

    // For shader source.
    std::string stage;
    std::string entry;
    std::vector<std::string> defines;
    std::vector<std::string> includeFolders;
    std::string language = {};
    std::string compiler = {};

    /// Lays any MLIR out as a tree of regions, as TensorFlow's always is.
    bool keepsRegions = false;

    /// The analyses that come from TensorFlow need that layout.
    void suit(std::string_view analysis) {
        keepsRegions = analysis == "side-effects" || analysis == "resource-aliases";
    }
    bool operator==(const ReadOptions&) const = default;
};

/// What a reader is given.
struct Input {
    /// As readFile() returns them.
    std::string bytes;
    /// Never decides the format. It suggests a shader's stage, and where its includes are.
    std::string path;
    ReadOptions options;
    /// The text of included files, by the path that was asked for: those that a session holds, or
    /// unsaved edits. A reader looks here before the disk.
    std::map<std::string, std::string> includes = {};
    /// Ends the wait for another program, such as a compiler. Our own readers are quick.
    std::stop_token stop = {};
    /// If set, the files that the input names are read only from within this folder.
    std::string confinedTo = {};

    bool mayRead(const std::string& file) const {
        return confinedTo.empty() || isWithin(file, confinedTo);
    }
};

} // namespace fixscope
