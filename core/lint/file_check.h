#pragma once

#include "core/lint/lint.h"
#include "core/results/allowances.h"

namespace fixscope {

/// The checking of one file. Several run at once, and lint() then joins their results.
struct FileCheck {
    enum class State : std::uint8_t {
        Waiting,
        Checked,
        Skipped,
        Failed,
        /// It has no entry point, so it is checked only if no shader turns out to include it.
        Chunk,
        /// It was checked as a part of a shader that includes it.
        Included,
    };
    /// The findings of one module. A source gives a module for each of its variants.
    struct ModuleFindings {
        std::vector<LintReport::Entry> entries;
        bool isShader = false;
        bool isFromSource = false;
    };
    struct SeenComment {
        std::string file;
        AllowComment comment;
        bool isUsed = false;
        /// False if it is about code that this module was compiled without.
        bool canBeJudged = true;
    };

    /// Moves on from Waiting or from Chunk.
    void run(const LintOptions& options);

    std::string path;
    /// Whether the user named the file, rather than a folder that holds it.
    bool isNamed = false;

    State state = State::Waiting;
    std::string failure = {};
    bool hasConverged = true;
    bool hasEntryPoint = false;
    std::vector<ModuleFindings> modules = {};
    std::set<std::string> subjects = {};
    std::vector<SeenComment> comments = {};
    /// The paths of the files that its modules took in, and the last part of each name that it
    /// has after `#include`, whether or not that line was compiled.
    std::set<std::string> includes = {};
    std::set<std::string> includedNames = {};
};

/// A short hash in hexadecimal, the same on every machine and in every release.
std::string fingerprintOf(std::initializer_list<std::string_view> parts);

} // namespace fixscope
