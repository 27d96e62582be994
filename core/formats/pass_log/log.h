#pragma once

// What LLVM prints under -print-after-all or -print-changed, and MLIR under
// --mlir-print-ir-after-all: a heading for each pass, and then the module or the one function that
// the pass ran on. We read it as a history of each function.

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::pass_log {

/// A function as one pass left it.
struct Dump {
    std::string title;
    /// What made the changes that are first seen here, to follow "added by".
    std::string author;
    std::string_view text;
    /// The last module that was printed before it, or with it.
    std::size_t module = 0;
};

struct FunctionHistory {
    std::string name;
    /// There is at least one.
    std::vector<Dump> dumps;
};

class Log {
public:
    struct Place {
        std::size_t function = 0;
        std::size_t dump = 0;
    };

    /// Throws InputError if the text has no function.
    explicit Log(std::string text);
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;

    std::vector<FunctionHistory> functions;

    /// `choice` is FUNCTION, FUNCTION:PASS or PASS, where a pass is a number or a part of its name.
    /// What it leaves out means the largest function, and the last pass. Throws InputError.
    Place find(std::string_view choice) const;
    std::string choiceOf(Place place) const;
    const Dump& dumpAt(Place place) const { return functions[place.function].dumps[place.dump]; }
    /// The function with the types, globals and aliases that it needs, as a module. Throws
    /// InputError.
    std::unique_ptr<Program> read(Place place) const;

private:
    /// The lines of a module that define a type, a global or an alias, by that name.
    using Definitions = std::map<std::string_view, std::string_view>;

    void addSection(std::string_view heading, std::string_view body);
    void addDump(std::string_view function, Dump dump, bool onlyIfChanged);

    std::string m_text;
    std::vector<Definitions> m_modules{{}};
    std::map<std::string_view, std::size_t> m_numbers;
    /// For each function, the loop passes since its last dump. They print only the loop.
    std::map<std::string_view, std::vector<std::string_view>> m_loopPasses;
};

/// A file with one heading in a comment is an ordinary module.
bool recognises(std::string_view bytes);
/// Reads the dump that --prepare chooses.
std::unique_ptr<Program> read(Input&& input);

} // namespace fixscope::pass_log
