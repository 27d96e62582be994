#pragma once

// Reading the JSON Lines format of docs/trace-format.md.

#include "core/run/run.h"

namespace fixscope {

constexpr int traceVersion = 1;

bool isTrace(std::string_view bytes);

// These throw InputError.

/// A module that the trace refers to is looked for beside the trace's own path.
std::shared_ptr<const Run> readTrace(const Input& input, const std::stop_token& stop = {});
/// The graph that a trace brings with it, as a program.
std::unique_ptr<Program> readTraceGraph(std::string_view bytes);

} // namespace fixscope
