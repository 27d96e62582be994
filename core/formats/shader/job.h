#pragma once

// What passes between Fixscope and `fixscope-shader`, the program that runs glslang and the SPIR-V
// optimiser. They are slow to load, and may crash or hang on a text that is being typed.

#include "core/formats/input.h"
#include "core/support/error.h"

#include <chrono>

namespace fixscope::shader {

/// A macro can expand without end. Real shaders need seconds.
constexpr std::chrono::minutes longestCompile{2};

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
    /// The compiler does not know an extension or a version that the text asks for.
    bool needsNewerCompiler = false;
    bool lacksEntryPoint = false;
};

/// The outcome for an error. `log` is all that the compiler printed.
Outcome failure(const InputError& error, std::string_view log = {});

/// The main loop of `fixscope-shader`.
void serveJobs(Outcome (*perform)(const Job&));

/// Runs the job in `fixscope-shader`. Safe on any thread.
Outcome run(Job job);

} // namespace fixscope::shader
