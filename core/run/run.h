#pragma once

#include "core/analyses/run_options.h"
#include "core/debug/history.h"
#include "core/debug/marks.h"
#include "core/formats/input.h"

#include <map>

namespace fixscope {

/// RunOptions::analysis for a trace that does not say.
constexpr std::string_view unnamedAnalysis = "imported";

/// A module and what it was read from.
struct Module {
    std::shared_ptr<const Input> input;
    std::shared_ptr<const Program> program;
};

/// A module and one run on it. It is immutable, so threads share it freely, and runs on the same
/// module share that.
struct Run {
    Run(std::shared_ptr<const Input> input, std::shared_ptr<const Program> program,
        RunOptions options, Trace trace, bool isRecorded = false);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    const std::shared_ptr<const Input> input;
    const std::shared_ptr<const Program> program;
    /// `analysis` is never empty. In a recorded run it may be one that we do not have.
    const RunOptions options;
    const Trace trace;
    const History history;
    /// The steps were read from a session or a trace, not solved just now.
    const bool isRecorded;
};

/// Everything that a FILE may hold. A module or a trace gives one run and nothing else.
struct Session {
    /// The first is the one that is shown. A second is compared with it.
    std::vector<std::shared_ptr<const Run>> runs;
    /// None means the end.
    std::optional<Moment> cursor;
    Marks marks;
    /// The window's own state, such as folds and zoom. It ignores entries that it does not know.
    std::map<std::string, std::string> view;
    /// Identifies the save that this was read from. Empty unless the file was a session.
    std::string revision;
};

// These throw InputError. After a requested stop, the run is one that was cut short.

/// Throws if solving with `options` would run the script that a recorded run holds.
void refuseRecordedScript(const Run& run, const RunOptions& options);
/// Runs the script that a recorded run holds, which the others here refuse to do. Call it only on
/// the user's word.
std::shared_ptr<const Run> solveWithScript(const Run& run, const std::stop_token& stop = {});
/// A first run on a module.
std::shared_ptr<const Run> solveModule(Module module, RunOptions options,
                                       const std::stop_token& stop = {});
/// Another run on the same module.
std::shared_ptr<const Run> solveAgain(const Run& run, RunOptions options,
                                      const std::stop_token& stop = {});

} // namespace fixscope
