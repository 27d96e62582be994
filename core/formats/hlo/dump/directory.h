#pragma once

// A folder that XLA's --xla_dump_to has filled. Its files are named like these:
//
//     module_0001.jit_step.before_optimizations.txt
//     module_0001.jit_step.0007.simplification.after_cse.before_dce.txt
//     module_0001.jit_step.cpu_after_optimizations.txt
//     module_0001.jit_step.cpu_after_optimizations-buffer-assignment.txt

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fixscope::pass_log {
class Log;
} // namespace fixscope::pass_log

namespace fixscope::hlo {

/// A module at one point of its compilation.
struct Snapshot {
    std::string path;
    /// The pass that has just run, or words such as "before optimizations".
    std::string title;
    /// Empty unless it is the dump of one pass.
    std::string pipeline;
    std::uintmax_t fileBytes = 0;
    /// For one that is part of a log of LLVM's or MLIR's: that log, and what --prepare calls it
    /// there.
    std::shared_ptr<const pass_log::Log> log = {};
    std::string choice = {};

    /// What made the changes that are first seen here, to follow "added by".
    std::string author() const;
};

struct DumpedModule {
    /// "module_0001". Empty for a file that XLA did not name.
    std::string number;
    std::string name;
    /// In the order of compilation. There is at least one.
    std::vector<Snapshot> snapshots;
    /// A path, if XLA wrote one. It is about the last snapshot.
    std::string bufferAssignment;

    bool hasPasses() const;
};

/// What to tell a user whose folder has no file for each pass.
inline constexpr const char* howToDumpPasses =
    "There is no file for each pass. XLA writes them with --xla_dump_hlo_pass_re=.* in XLA_FLAGS.";

struct DumpDirectory {
    /// Reads no more of each file than shows whether it is HLO text. `path` may also be a log of
    /// LLVM's or MLIR's passes, and each function in it then counts as a module. Throws InputError.
    explicit DumpDirectory(const std::string& path);

    struct Place {
        std::size_t module = 0;
        std::size_t snapshot = 0;
    };
    /// Where a file of this folder belongs, or the part of the log that `choice` names.
    std::optional<Place> find(const std::string& path, std::string_view choice = {}) const;
    /// The largest module, since a program also compiles many tiny ones that nobody thinks of.
    /// Throws InputError if there is none.
    const DumpedModule& mainModule() const;

    std::vector<DumpedModule> modules;
};

/// The path itself or, for a folder, its main module: as the compiler first saw it, or with
/// `isOptimised`, as it runs.
std::string fileToOpen(const std::string& path, bool isOptimised = false);

/// Whether a file is named as XLA names what it dumps.
bool isNamedByXla(const std::string& path);

/// Whether another file beside this one has the same module as it was after optimisation.
bool hasOptimisedSnapshot(const std::string& path);

/// Removes from a list of files all that XLA dumped, but for each module's first and last snapshot:
/// what the author wrote, and what runs.
void dropIntermediateDumps(std::vector<std::string>& files);

} // namespace fixscope::hlo
