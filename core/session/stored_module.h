#pragma once

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope {

/// A module and what it was read from.
struct Module {
    std::shared_ptr<const Input> input;
    std::shared_ptr<const Program> program;
};

/// Reads a module, or the graph of a trace. With `compiled`, which a session or a trace has kept,
/// no compiler runs, so the operations are the recorded ones whichever compiler is installed.
Module readModule(Input input, std::string compiled = {}, const std::stop_token& stop = {});

/// The input's includes, and those that the reader took from the disk.
std::map<std::string, std::string> allIncludes(const Input& input, const Program& program);

} // namespace fixscope
