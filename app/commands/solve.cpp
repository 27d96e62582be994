#include "app/commands/commands.h"
#include "app/commands/open.h"
#include "core/analyses/registry.h"
#include "core/debug/facts.h"
#include "core/formats/formats.h"
#include "core/open/open.h"
#include "core/support/system/file.h"
#include "core/support/system/heap.h"

#include <chrono>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace fixscope {
namespace {

void printTsv(const History& history, Moment moment) {
    forEachFact(history, moment, [](const Fact& fact) {
        fmt::print("{}\t{}\t{}\t{}\n", fact.scope, fact.id, fact.state, fact.detail);
    });
}

void printTable(const History& history, Moment moment) {
    const Program& program = history.program();
    FunctionId current;
    forEachFact(history, moment, [&](const Fact& fact) {
        if (const FunctionId function = program.functionOf(fact.operation); function != current) {
            fmt::print("{}{}\n", current ? "\n" : "", program.functionName(function));
            current = function;
        }
        const bool isLabel = program.operations[fact.operation].kind == OperationKind::Label;
        fmt::print("  {:<8} {:<17} {:<12} {}{}\n", fact.id, fact.state, fact.detail,
                   isLabel ? "" : "  ", program.text(fact.operation, Verbosity::Brief));
    });
}

void printJson(const RunOptions& options, const History& history, Moment moment) {
    const auto dump = [](const nlohmann::ordered_json& json) {
        return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    };
    const Program& program = history.program();
    std::string opening = dump({{"analysis", options.analysis},
                                {"rules", options.rules},
                                {"order", options.order.text()},
                                {"step", moment},
                                {"steps", history.trace().end()},
                                {"converged", history.trace().converged}});
    // The facts are written one by one, so that a large module needs no tree of them in memory.
    opening.pop_back();
    fmt::print("{},\"facts\":[", opening);
    std::string_view separator = "\n";
    forEachFact(history, moment, [&](const Fact& fact) {
        const SourcePosition source = program.source(fact.operation);
        fmt::print("{}{}", std::exchange(separator, ",\n"),
                   dump({{"scope", fact.scope},
                         {"id", fact.id},
                         {"name", program.name(fact.operation)},
                         {"opcode", program.mnemonic(fact.operation)},
                         {"file", source ? nlohmann::ordered_json(source.file) : nullptr},
                         {"line", source ? nlohmann::ordered_json(source.line) : nullptr},
                         {"state", fact.state},
                         {"detail", fact.detail}}));
    });
    fmt::print("\n]}}\n");
}

ExitStatus printRun(const Invocation& invocation, const RunOptions& options,
                    const History& history) {
    const Moment moment = invocation.moment(history.trace());
    if (invocation.quiet) {
        return reportEnding(invocation.file, history);
    }
    if (invocation.format == "json") {
        printJson(options, history, moment);
    } else {
        (invocation.format == "tsv" ? printTsv : printTable)(history, moment);
    }
    return reportEnding(invocation.file, history);
}

/// Milliseconds since it was made or last read.
class Stopwatch {
public:
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(m_last, now)).count();
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

void printPreamble(const Invocation& invocation, const Program& program, const Trace& trace,
                   double loading, double solving) {
    for (const std::string& note : program.notes) {
        fmt::print(stderr, "{}: note: {}\n", invocation.file, note);
    }
    if (invocation.stats) {
        fmt::print(stderr,
                   "load   {:.1f} ms, {} operations, {} blocks\n"
                   "solve  {:.1f} ms, {} steps, {} cells\n"
                   "trace  {} bytes\n",
                   loading, program.operations.size(), program.blocks.size(), solving, trace.end(),
                   trace.cells.size(), trace.bytes());
    }
}

} // namespace

ExitStatus solveCommand(const Invocation& invocation) {
    Stopwatch stopwatch;
    Input input{readFile(invocation.file), invocation.file, invocation.read};
    if (isRecording(input.bytes)) {
        const Session session = openInput(std::move(input), invocation.run, {},
                                          {invocation.statesRules, invocation.statesOrder});
        const Run& run = *session.runs.front();
        printPreamble(invocation, *run.program, run.trace, stopwatch.lap(), 0);
        return printRun(invocation, run.options, run.history);
    }
    input.options.suit(invocation.run.analysis);
    // A Run would keep a copy of the module's bytes and index the trace, which this can do without.
    const Program& program = keepUntilExit(readProgram(std::move(input)));
    const double loading = stopwatch.lap();
    const Trace trace = solve(program, invocation.run);
    printPreamble(invocation, program, trace, loading, stopwatch.lap());
    if (invocation.quiet && trace.converged && trace.warnings.empty()) {
        return ExitStatus::Done;
    }
    RunOptions options = invocation.run;
    if (!options.namesScript()) {
        options.analysis = findAnalysis(program, options.analysis).name;
    }
    return printRun(invocation, options, History(program, trace));
}

} // namespace fixscope
