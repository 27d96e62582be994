#pragma once

// Opening what a user names: a module, a trace or a session.

#include "core/run/run.h"
#include "core/support/output.h"

namespace fixscope {

/// Options that the user gave although they are the usual ones.
struct Stated {
    bool rules = false;
    bool order = false;
};

/// Returns the options that a run had, changed by those that the user has now asked for.
RunOptions overlay(const RunOptions& had, const RunOptions& asked, Stated stated);

/// Whether the bytes are a session or a trace, rather than a module.
bool isRecording(std::string_view bytes);

/// The policy for an output made from a run. `opened` is the file that the user named, which may be
/// a session or a trace that holds the run.
OutputPolicy outputPolicyFor(const Run& run, const std::string& opened, bool force = false);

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

} // namespace fixscope
