#include "app/commands/commands.h"
#include "core/debug/facts.h"
#include "core/formats/formats.h"

#include <chrono>
#include <fmt/core.h>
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

void printJson(const Invocation& invocation, const History& history, Moment moment) {
    const auto dump = [](const nlohmann::ordered_json& json) {
        return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    };
    const Program& program = history.program();
    std::string opening = dump({{"analysis", findAnalysis(program, invocation.run.analysis).name},
                                {"rules", invocation.run.rules},
                                {"order", invocation.run.order.text()},
                                {"step", moment},
                                {"steps", history.trace().end()},
                                {"converged", history.trace().converged}});
    // The facts are written one by one, so that a large module needs no tree of them in memory.
    opening.pop_back();
    fmt::print("{},\"facts\":[", opening);
    std::string_view separator = "\n";
    forEachFact(history, moment, [&](const Fact& fact) {
        fmt::print("{}{}", std::exchange(separator, ",\n"),
                   dump({{"scope", fact.scope},
                         {"id", fact.id},
                         {"name", program.name(fact.operation)},
                         {"state", fact.state},
                         {"detail", fact.detail}}));
    });
    fmt::print("\n]}}\n");
}

} // namespace

ExitStatus solveCommand(const Invocation& invocation) {
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;
    const auto started = Clock::now();
    const auto program = openProgram(invocation.file, invocation.read);
    const auto loaded = Clock::now();
    const Trace trace = solve(*program, invocation.run);
    const auto solved = Clock::now();

    for (const std::string& note : program->notes) {
        fmt::print(stderr, "{}: note: {}\n", invocation.file, note);
    }
    if (!invocation.quiet) {
        const History history(*program, trace);
        const Moment moment = invocation.moment(trace);
        if (invocation.format == "json") {
            printJson(invocation, history, moment);
        } else {
            (invocation.format == "tsv" ? printTsv : printTable)(history, moment);
        }
    }
    if (invocation.stats) {
        fmt::print(stderr,
                   "load   {:.1f} ms, {} operations, {} blocks\n"
                   "solve  {:.1f} ms, {} steps, {} cells\n"
                   "trace  {} bytes\n",
                   Milliseconds(loaded - started).count(), program->operations.size(),
                   program->blocks.size(), Milliseconds(solved - loaded).count(), trace.end(),
                   trace.cells.size(), trace.bytes());
    }
    return reportConvergence(invocation, trace);
}

} // namespace fixscope
