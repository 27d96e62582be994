#include "app/cli/invocation.h"

#include "core/formats/hlo/dump/directory.h"
#include "core/lint/lint.h"
#include "core/support/output.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <fmt/format.h>

namespace fixscope {
namespace {

using Command = Invocation::Command;

/// An option whose value is two numbers with `separator` between them.
template <typename Number>
CLI::Option* addPair(CLI::App& app, const std::string& name, std::string_view separator,
                     std::optional<std::pair<Number, Number>>& pair, const std::string& help) {
    const auto parse = [&pair, name, separator](const std::string& text) {
        const char* end = text.data() + text.size();
        auto& [first, second] = pair.emplace();
        const auto [middle, firstError] = std::from_chars(text.data(), end, first);
        if (firstError == std::errc() && std::string_view(middle, end).starts_with(separator)) {
            const auto [last, error] = std::from_chars(middle + separator.size(), end, second);
            if (error == std::errc() && last == end) {
                return;
            }
        }
        throw CLI::ValidationError(name, fmt::format("expected two numbers and `{}`", separator));
    };
    return app.add_option_function<std::string>(name, parse, help);
}

/// An option that may be repeated, with one value each time.
CLI::Option* addRepeated(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                         const std::string& help) {
    return app.add_option(name, values, help)->allow_extra_args(false);
}

void addReadOptions(CLI::App& app, ReadOptions& read) {
    app.add_option("--prepare", read.prepare, "Run these optimiser passes first")
        ->type_name("PASSES");
    app.add_option("--stage", read.stage, "A shader source's stage: vert, frag, comp, ...")
        ->type_name("STAGE");
    app.add_option("--entry", read.entry, "A shader source's entry point")->type_name("NAME");
    app.add_option("--language", read.language,
                   "A shader source's language: glsl, hlsl, slang, wgsl")
        ->type_name("NAME");
    app.add_option("--compiler", read.compiler, "built-in, glslang, glslc, dxc, slangc or naga")
        ->type_name("NAME");
    addRepeated(app, "-D,--define", read.defines, "Define a macro for a shader source")
        ->type_name("NAME[=VALUE]");
    addRepeated(app, "-I,--include", read.includeFolders, "Look here for a shader's includes")
        ->type_name("FOLDER");
}

void addRunOptions(CLI::App& app, Invocation& invocation) {
    RunOptions& run = invocation.run;
    app.add_option("-a,--analysis", run.analysis, "What to compute; see `fixscope list`")
        ->type_name("NAME");
    app.add_option("--rules", run.rules, "default, or upstream to follow the original compiler")
        ->each([&](const std::string&) { invocation.statesRules = true; })
        ->type_name("NAME");
    app.add_option_function<std::string>(
           "--order", [&run](const std::string& text) { run.order = Order::parse(text); },
           "fifo (the default), lifo, rpo, round-robin or random:SEED")
        ->each([&](const std::string&) { invocation.statesOrder = true; })
        ->type_name("ORDER");
    app.add_option("--function", run.function, "Only this function")->type_name("NAME");
    addRepeated(app, "--spec", run.specializations, "Set a specialization constant")
        ->type_name("ID=VALUE");
    addRepeated(app, "--pin", run.pins, "Hold a fact at a value")->type_name("ID=VALUE");
    addReadOptions(app, invocation.read);
    app.add_option("--max-steps", run.maxSteps, "Stop after this many steps")->type_name("N");
    app.add_option_function<std::int64_t>(
           "--step", [&](std::int64_t step) { invocation.step = step; },
           "Show the state after this step, not at the end")
        ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
        ->type_name("N");
}

void addLookOptions(CLI::App& app, Invocation& invocation) {
    app.add_option("--graph", invocation.graph, "Which graph to show; see `fixscope list`")
        ->type_name("KIND");
    app.add_option("--theme", invocation.theme, "The colours")
        ->check(CLI::IsMember({"dark", "light"}));
}

void addFile(CLI::App& app, Invocation& invocation) {
    app.add_option("FILE", invocation.file, "A module, trace or session, or - for standard input")
        ->required();
}

void addFileAndRun(CLI::App& app, Invocation& invocation) {
    addFile(app, invocation);
    addRunOptions(app, invocation);
}

void addFormat(CLI::App& app, Invocation& invocation, std::vector<std::string> formats) {
    app.add_option("--format", invocation.format, "How to print them")
        ->check(CLI::IsMember(std::move(formats)));
}

void addForce(CLI::App& app, Invocation& invocation) {
    app.add_flag("--force", invocation.force, "Let the output replace a file of another kind");
}

void addOutput(CLI::App& app, Invocation& invocation, const std::string& name,
               const std::string& help) {
    app.add_option("-o,--output", invocation.output, help)->type_name(name)->required();
    addForce(app, invocation);
}

void describeSolve(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    addFormat(app, invocation, {"table", "tsv", "json"});
    app.add_flag("--quiet", invocation.quiet, "Solve and record, but print no facts");
    app.add_flag("--stats", invocation.stats, "Print times and sizes on standard error");
}

void describeSummary(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    app.add_option("--table", invocation.table, "Print all of this table")->type_name("NAME");
    addFormat(app, invocation, {"text", "tsv", "json"});
}

void describeWhy(CLI::App& app, Invocation& invocation) {
    addFile(app, invocation);
    app.add_option("ID", invocation.id,
                   "A value, variable, block or line: %12, NAME, FUNCTION/NAME or SOURCE:LINE")
        ->required();
    app.add_option("--member", invocation.member, "Print why this is in the set, or is not")
        ->type_name("NAME");
    app.add_flag("--instructions", invocation.showsInstructions, "Print the whole tree of causes");
    app.add_option("--before", invocation.before, "Print why ID must run before this operation")
        ->type_name("ID");
    addRunOptions(app, invocation);
}

void describeEffects(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    addFormat(app, invocation, {"table", "tsv"});
}

void describeRender(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    addLookOptions(app, invocation);
    addPair(app, "--steps", "..", invocation.steps, "A page, a file or a row for each step")
        ->type_name("A..B")
        ->excludes("--step");
    app.add_flag("--expand-all", invocation.expandAll, "Unfold every region");
    addOutput(app, invocation, "OUT", "An .svg .png .pdf .dot .md .tex or .csv");
}

void describeLint(CLI::App& app, Invocation& invocation) {
    app.add_option("FILE", invocation.files, "Modules, or folders of them")->required();
    app.add_option("--rules", invocation.run.rules, "default or upstream")->type_name("NAME");
    addFormat(app, invocation, {"text", "tsv", "sarif"});
    app.add_option("--baseline", invocation.baseline, "Leave out the findings that this lists")
        ->type_name("FILE");
    app.add_option("--write-baseline", invocation.newBaseline, "List the present findings in this")
        ->type_name("FILE")
        ->excludes("--baseline");
    addForce(app, invocation);
    app.add_option("--fail-on", invocation.failOn,
                   "The mildest level of finding that gives status 1")
        ->check(CLI::IsMember({"warning", "portability"}));
    addRepeated(app, "--spec", invocation.run.specializations, "Set a specialization constant")
        ->type_name("ID=VALUE");
    addReadOptions(app, invocation.read);
}

void describeCompare(CLI::App& app, Invocation& invocation) {
    addFile(app, invocation);
    app.add_option("FILE2", invocation.files, "Another module, trace or session")->expected(0, 1);
    addRunOptions(app, invocation);
    app.add_option("--against-rules", invocation.againstRules, "The second run's rules");
    app.add_option("--against-order", invocation.againstOrder, "The second run's order");
    app.add_option("--against-analysis", invocation.againstAnalysis, "The second analysis");
    app.add_option("--against-facts", invocation.againstFacts, "Final facts, as TSV");
}

void describeFold(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    addOutput(app, invocation, "OUT.spv", "The folded module");
    app.add_flag("--keep-source", invocation.keepsSource, "Keep the embedded source text");
}

void describeSave(CLI::App& app, Invocation& invocation) {
    addFileAndRun(app, invocation);
    addOutput(app, invocation, "OUT.fixscope", "The session");
}

void describePasses(CLI::App& app, Invocation& invocation) {
    addFile(app, invocation);
    app.add_option("ID", invocation.id, "An instruction: which passes added and removed it");
    addRunOptions(app, invocation);
}

struct Subcommand {
    Command command;
    const char* name;
    const char* help;
    void (*describe)(CLI::App&, Invocation&);
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {Command::Solve, "solve", "Print the facts", describeSolve},
    {Command::Summary, "summary", "Print what is worth knowing of a file", describeSummary},
    {Command::Why, "why", "Print why a fact holds", describeWhy},
    {Command::Effects, "effects", "Print each operation's resources, and what it is ordered with",
     describeEffects},
    {Command::Render, "render", "Save a graph, or a table of the steps", describeRender},
    {Command::Trace, "trace", "Print the steps as JSON Lines", addFileAndRun},
    {Command::Lint, "lint", "Print the findings", describeLint},
    {Command::Compare, "compare", "Print where two runs differ", describeCompare},
    {Command::Fold, "fold", "Write a SPIR-V module with its proven constants substituted",
     describeFold},
    {Command::Save, "save", "Write a session", describeSave},
    {Command::Passes, "passes", "List the passes in an XLA dump folder or a log, and what each did",
     describePasses},
    {Command::Validate, "validate", "Check a SPIR-V module with SPIRV-Tools", addFile},
    {Command::List, "list", "List the formats, analyses, rules, orders and graphs",
     [](CLI::App&, Invocation&) {}},
});

void describe(CLI::App& app, Invocation& invocation) {
    app.set_version_flag("--version", "fixscope " FIXSCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.add_option("FILE", invocation.file,
                   "A module, dump folder, trace or session to open in the window");
    addRunOptions(app, invocation);
    addLookOptions(app, invocation);
    app.add_option("--screenshot", invocation.output, "Save a picture of the window, and exit")
        ->type_name("OUT.png");
    addForce(app, invocation);
    addPair(app, "--size", "x", invocation.size, "The size of the window")->type_name("WxH");
    for (const Subcommand& subcommand : subcommands) {
        // Describing the options of all the commands would take longer than solving a small shader.
        CLI::App* added = app.add_subcommand(subcommand.name, subcommand.help);
        added->preparse_callback([added, &subcommand, &invocation](std::size_t) {
            invocation.command = subcommand.command;
            subcommand.describe(*added, invocation);
        });
    }
    app.footer("Exit status: 0 done, 1 something was found, 2 bad input or usage, 3 no fixpoint.");
}

std::string displayName(const Invocation& invocation) {
    return invocation.file.empty()  ? "fixscope"
           : invocation.file == "-" ? "<stdin>"
                                    : invocation.file;
}

/// Libraries allocate in destructors and in code that no exception can pass, so std::bad_alloc is
/// not sure to arrive here.
void exitWhenMemoryEnds(const std::string& file) {
    static const std::string message =
        InputError("there is not enough memory").describe(file) + '\n';
    static constexpr auto giveUp = [] {
        std::fputs(message.c_str(), stderr);
        std::_Exit(static_cast<int>(ExitStatus::BadInput));
    };
    std::set_new_handler(giveUp);
    // Qt's containers call malloc, and throw from inside functions that may not.
    static const std::terminate_handler usual = std::set_terminate([] {
        try {
            if (const std::exception_ptr thrown = std::current_exception()) {
                std::rethrow_exception(thrown);
            }
        } catch (const std::bad_alloc&) {
            giveUp();
        } catch (...) {
            usual();
        }
        usual();
    });
}

void chooseFileOfFolder(Invocation& invocation) {
    const Command command = invocation.command;
    const bool asksWhatRuns =
        command == Command::Window || command == Command::Summary || command == Command::Compare;
    if (std::string file = hlo::fileToOpen(invocation.file, asksWhatRuns);
        file != invocation.file) {
        if (invocation.command != Command::Window) {
            fmt::print(stderr, "{}: note: reading {}\n", invocation.file, file);
        }
        invocation.file = std::move(file);
    }
}

} // namespace

int runProgram(int count, char** arguments, ExitStatus (*run)(const Invocation&, char**)) {
    Invocation invocation;
    try {
        CLI::App app("Fixscope, a step debugger for compiler analyses.", "fixscope");
        describe(app, invocation);
        try {
            app.parse(count, arguments);
        } catch (const CLI::Success& answered) {
            return app.exit(answered);
        }
        if (invocation.command != Command::Window) {
            exitWhenMemoryEnds(displayName(invocation));
        }
        // The window takes a folder of shaders whole.
        const bool opensFolder =
            invocation.command == Command::Window && isShaderFolder(invocation.file);
        if (invocation.command != Command::Passes && !opensFolder) {
            chooseFileOfFolder(invocation);
        }
        const ExitStatus status = run(invocation, arguments);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw InputError("cannot write to standard output");
        }
        return static_cast<int>(status);
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "fixscope: error: {}\nRun `fixscope --help` for usage.\n", error.what());
    } catch (const OtherKindOfFile& error) {
        fmt::print(stderr, "{}; give --force to replace it\n", error.describe({}));
    } catch (const std::bad_alloc&) {
        fmt::print(stderr, "{}: error: there is not enough memory\n", displayName(invocation));
    } catch (const InputError& error) {
        fmt::print(stderr, "{}\n", error.describe(displayName(invocation)));
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: error: {}\n", displayName(invocation), error.what());
    }
    return static_cast<int>(ExitStatus::BadInput);
}

} // namespace fixscope
