#pragma once

#include "core/analyses/registry.h"
#include "core/debug/history.h"
#include "core/debug/marks.h"
#include "core/session/stored_module.h"

#include <map>

namespace fixscope {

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

/// Options that the user gave although they are the usual ones.
struct Stated {
    bool rules = false;
    bool order = false;
};

/// Whether the bytes are a session or a trace, rather than a module.
bool isRecording(std::string_view bytes);

// These throw InputError. After a requested stop, the run is one that was cut short.

/// Opens a module, a trace or a session, whichever the content is; `-` is standard input. A
/// recorded run is used as it stands, unless the options ask for something else than it holds.
Session openFile(const std::string& path, const ReadOptions& read, const RunOptions& options,
                 const std::stop_token& stop = {}, Stated stated = {});
/// The same for bytes that are at hand, such as pasted or edited text.
Session openInput(Input input, const RunOptions& options, const std::stop_token& stop = {},
                  Stated stated = {});
/// Reads the run's file again, or text that stands in for it. The pins that no longer fit are left
/// out, and given as the session's idle pins.
Session reopen(const Run& run, std::optional<Input> edited, const std::stop_token& stop = {});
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
