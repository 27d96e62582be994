#pragma once

// What the commands that work on a run have in common.

#include "app/cli/invocation.h"
#include "core/debug/why.h"
#include "core/run/run.h"

namespace fixscope {

/// Opens the invocation's FILE, be it a module, a trace or a session.
Session openSession(const Invocation& invocation, const std::stop_token& stop = {});

/// Prints on standard error the run's warnings and why it has no fixpoint, if it has none, and
/// gives the status to exit with. `file` is what the messages call it.
ExitStatus reportEnding(const std::string& file, const History& history);

/// Prints the tree of causes of a fact, or its first rows.
void printWhy(const History& history, Question root, std::size_t mostRows = SIZE_MAX);

} // namespace fixscope
