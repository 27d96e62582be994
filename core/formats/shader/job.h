#pragma once

// What passes between Fixscope and `fixscope-shader`, the program that runs glslang and the SPIR-V
// optimiser. They are slow to load, and may crash or hang on a text that is being typed.

#include "core/formats/input.h"
#include "core/support/error.h"

namespace fixscope::shader {

struct Job {
    /// If this is false, the input is a binary module that is only to be prepared.
    bool isSource = false;
    Input input;
};

struct Outcome {
    /// A binary module. Empty if there is an error.
    std::string module;
    std::map<std::string, std::string> includes = {};

    /// The cause of the first error, followed by a whole line for each further error.
    std::string error = {};
    /// Empty if the error is in the input itself.
    std::string errorFile = {};
    InputError::Place errorPlace = {};
};

/// The main loop of `fixscope-shader`.
void serveJobs(Outcome (*perform)(const Job&));

/// Runs the job in `fixscope-shader`. If the outcome is an error, it throws that as an InputError.
Outcome run(Job job);

} // namespace fixscope::shader
