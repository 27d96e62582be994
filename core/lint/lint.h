#pragma once

// Checks files and folders. What it finds is plain text, which outlives the modules.

#include "core/analyses/run_options.h"
#include "core/formats/input.h"
#include "core/results/finding.h"

#include <set>

namespace fixscope {

struct LintOptions {
    ReadOptions read = {};
    RunOptions run = {};
    std::stop_token stop = {};
};

struct LintReport {
    struct Remark {
        std::string file;
        std::uint32_t line = 0;
        std::uint32_t column = 0;
        /// Whether the place is in source text, rather than in the module's own listing.
        bool isInSource = false;
        std::string text;
    };
    struct Entry {
        std::string kind;
        std::string module;
        std::string scope;
        std::string id;
        Remark remark;
        std::vector<Remark> causes;
        std::string advice;
        std::uint64_t weight = 0;
        Severity severity = Severity::Warning;
        /// The options with which the module has this finding, and the macros that are particular
        /// to that permutation.
        ReadOptions options;
        std::vector<std::string> permutation;
        /// A hash of the kind, the function and the text of the line, so it outlives edits
        /// elsewhere. `surroundings` hashes the lines nearby, which tell equal findings apart.
        std::string fingerprint;
        std::string surroundings;
        bool isAllowed = false;
    };

    /// Without those that are allowed, switched off or in a baseline. The heaviest come first.
    std::vector<Entry> entries;
    std::set<std::string> subjects;
    std::vector<std::string> checkedFiles;
    /// Those, and the files that they include.
    std::vector<std::string> inputs;
    /// The files in a folder that hold nothing to check, or that the project excludes.
    std::size_t skippedCount = 0;
    std::size_t allowedCount = 0;
    std::size_t baselinedCount = 0;
    /// Why a file could not be checked.
    struct Failure {
        std::string module;
        std::string message;
    };
    std::vector<Failure> failures;
    bool hasConverged = true;
};

/// The kind of finding for a comment that allows nothing.
inline constexpr std::string_view unusedAllow = "unused-allow";

/// Runs every check that applies on each file, and on each module under each folder, on all cores.
/// A file that cannot be read is reported, and the others are still checked.
LintReport lint(const std::vector<std::string>& paths, const LintOptions& options);

/// Whether it is a folder with a file that is named as a shader somewhere under it.
bool isShaderFolder(const std::string& path);

} // namespace fixscope
