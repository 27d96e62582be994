#pragma once

// What passes between Fixscope and `fixscope-shader`, the program that runs glslang and the SPIR-V
// optimiser. They are slow to load, and may crash or hang on a text that is being typed.

#include "core/formats/input.h"
#include "core/support/error.h"

#include <optional>

namespace fixscope::shader {

struct Job {
    /// Otherwise the input is a binary module, which is only to be prepared.
    bool isSource = false;
    Input input;
};

struct Outcome {
    /// A binary module. Empty if there is an error.
    std::string module;
    std::map<std::string, std::string> includes = {};

    /// The cause of the first, and then a whole line for each further one.
    std::string error = {};
    /// Empty if the error is in the input itself.
    std::string errorFile = {};
    InputError::Place errorPlace = {};
};

/// These give one line, without its end.
std::string encode(Job job);
std::string encode(Outcome outcome);
/// These give none for a message that is cut short.
std::optional<Job> decodeJob(std::string_view message);
std::optional<Outcome> decodeOutcome(std::string_view message);

/// Runs the job in the other program. Throws InputError rather than give an outcome that is one.
Outcome run(Job job);

} // namespace fixscope::shader
