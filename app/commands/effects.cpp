#include "app/commands/effects.h"

#include "app/commands/open.h"
#include "core/analyses/tensorflow/side_effects.h"
#include "core/debug/precedence.h"
#include "core/ir/lookup.h"
#include "core/open/open.h"
#include "core/support/error.h"

#include <fmt/format.h>

namespace fixscope {
namespace {

std::shared_ptr<const Run> openEffects(const Invocation& invocation) {
    RunOptions options = invocation.run;
    if (!options.analysis.empty() && options.analysis != side_effects::info.name) {
        throw InputError("only the analysis side-effects orders operations");
    }
    options.analysis = side_effects::info.name;
    return openFile(invocation.file, invocation.read, options, {},
                    {invocation.statesRules, invocation.statesOrder})
        .runs.front();
}

std::string idsOf(const Program& program, std::span<const OperationId> operations) {
    std::string text;
    for (const OperationId operation : operations) {
        text += (text.empty() ? "" : " ") + program.id(operation);
    }
    return text;
}

void printLabelled(std::string_view label, const std::string& text) {
    if (!text.empty()) {
        fmt::print("      {:<8} {}\n", label, text);
    }
}

} // namespace

ExitStatus effectsCommand(const Invocation& invocation) {
    const auto run = openEffects(invocation);
    const Program& program = *run->program;
    const Moment moment = invocation.moment(run->trace);
    const OrderGraph graph(run->history, moment);
    std::string lastScope;
    for (const OperationId operation : program.operations.ids()) {
        const CellId cell = side_effects::effectsCell(run->trace, run->history.cellsOf(operation));
        if (!cell || !graph.cell(operation)) {
            continue;
        }
        const std::string scope =
            program.functionName(program.outermost(program.functionOf(operation)));
        const std::string effects = run->trace.cells[cell].domain->text(
            run->history.valueAt(cell, moment), ValueStyle::printed());
        const std::string after = idsOf(program, graph.predecessors(operation));
        const std::string before = idsOf(program, graph.successors(operation));
        if (invocation.format == "tsv") {
            fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", scope, program.id(operation),
                       program.mnemonic(operation), effects, after, before,
                       graph.isSink(operation) ? "sink" : "");
            continue;
        }
        if (scope != lastScope) {
            fmt::print("{}{}\n", std::exchange(lastScope, scope).empty() ? "" : "\n", scope);
        }
        fmt::print("  {}\n", program.text(operation, Verbosity::Brief));
        printLabelled("effects", effects);
        printLabelled("after", after);
        printLabelled("before", graph.isSink(operation) ? "nothing: it is a sink" : before);
    }
    return reportEnding(invocation.file, run->history);
}

ExitStatus whyBeforeCommand(const Invocation& invocation, const std::string& later) {
    const auto run = openEffects(invocation);
    const Program& program = *run->program;
    const std::string& function = run->options.function;
    const FunctionId scope = function.empty() ? FunctionId() : findFunction(program, function);
    const OrderGraph graph(run->history, invocation.moment(run->trace));
    const OperationId first = findOperation(program, invocation.id, scope);
    // The second name is most likely meant in the function of the first.
    const FunctionId home = program.functionOf(first);
    const OperationId second =
        findOperation(program, later, home ? program.outermost(home) : scope);
    for (const OperationId operation : {first, second}) {
        if (!graph.cell(operation)) {
            throw InputError(program.name(operation) + " is not an operation that the run covers");
        }
    }
    const Precedence answer = explainPrecedence(graph, first, second);
    fmt::print("{}\n{}", answer.summary, answer.path.empty() ? "" : "\n");
    for (const auto& [operation, reason] : answer.path) {
        if (!reason.empty()) {
            fmt::print("  ↓ {}\n", reason);
        }
        fmt::print("{}\n", program.text(operation, Verbosity::Brief));
    }
    return reportEnding(invocation.file, run->history);
}

} // namespace fixscope
