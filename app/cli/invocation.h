#pragma once

#include "core/analyses/registry.h"
#include "core/formats/input.h"

#include <optional>

namespace fixscope {

enum class ExitStatus : std::uint8_t { Done, FoundSomething, BadInput, NoFixpoint };

/// A parsed command line. `fixscope` and the programs that it hands over to all read the same one.
struct Invocation {
    enum class Command : std::uint8_t {
        Window,
        Solve,
        Summary,
        Why,
        Effects,
        Trace,
        Render,
        Lint,
        Compare,
        Fold,
        Save,
        Passes,
        Validate,
        List
    };

    Command command = Command::Window;
    std::string file;
    ReadOptions read;
    RunOptions run;
    /// Whether these were typed, and so override a session's even if they are the usual ones.
    bool statesRules = false;
    bool statesOrder = false;
    std::optional<std::uint64_t> step;

    // solve, summary and why
    std::string format = "table";
    bool quiet = false;
    bool stats = false;
    std::string id;
    std::string before;
    std::string member;
    bool showsInstructions = false;
    std::string table;

    // lint, and compare's second file
    std::vector<std::string> files;
    std::string baseline;
    std::string newBaseline;
    std::string failOn = "portability";

    // compare
    std::string againstRules;
    std::string againstOrder;
    std::string againstAnalysis;
    std::string againstFacts;

    // fold
    bool keepsSource = false;

    // render and the window
    std::string graph;
    std::optional<std::pair<std::uint64_t, std::uint64_t>> steps;
    bool expandAll = false;
    std::string output;
    /// Whether an output may replace a file of another kind.
    bool force = false;
    std::string theme;
    std::optional<std::pair<int, int>> size;

    /// The moment that was asked for, or the end. A step past the end means the end.
    Moment moment(const Trace& trace) const {
        return static_cast<Moment>(
            std::min<std::uint64_t>(step.value_or(trace.end()), trace.end()));
    }
};

/// Parses the arguments and calls `run`. It answers --help and --version itself, and turns bad
/// usage or an InputError into a message and an exit status.
int runProgram(int count, char** arguments, ExitStatus (*run)(const Invocation&, char** arguments));

} // namespace fixscope
