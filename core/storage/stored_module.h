#pragma once

#include "core/run/run.h"

namespace fixscope {

/// Reads a module, or the graph of a trace. With `compiled`, which a session or a trace has kept,
/// no compiler runs, so the operations are the recorded ones whichever compiler is installed.
Module readModule(Input input, std::string compiled = {}, const std::stop_token& stop = {});

/// The input's includes, and those that the reader took from the disk.
std::map<std::string, std::string> allIncludes(const Input& input, const Program& program);

} // namespace fixscope
