#include "core/debug/why.h"

#include "app/commands/commands.h"
#include "core/debug/narrator.h"
#include "core/formats/formats.h"
#include "core/ir/error.h"
#include "core/ir/lookup.h"

#include <fmt/core.h>
#include <ranges>
#include <set>

namespace fixscope {
namespace {

/// Past this depth the rows stop moving right, or a long chain would print a huge triangle.
constexpr std::size_t deepestIndent = 24;

void printTree(const History& history, Question root) {
    const Narrator narrator(history);
    std::set<std::pair<CellId, UpdateId>> explained;
    for (std::vector<std::pair<Question, std::size_t>> pending{{root, 0}}; !pending.empty();) {
        const auto [question, depth] = pending.back();
        pending.pop_back();
        const Answer answer = explain(history, question);
        const std::string name = narrator.name(answer.cell);
        const std::string value = narrator.value(answer.cell, answer.value, 200);
        if (depth == 0) {
            fmt::print("{} is {}. {}\n\n", name, value,
                       narrator.fill(answer.rule->sentence, answer.cell, answer.update));
        }
        const bool isRepeated = !explained.insert(answer.key()).second && !answer.causes.empty();
        fmt::print("{:{}}{}{}{}: {}{}{}\n", "", 2 * std::min(depth, deepestIndent),
                   depth > deepestIndent ? fmt::format("({}) ", depth) : "", name,
                   name == value ? "" : " is " + value,
                   narrator.fill(answer.rule->brief, answer.cell, answer.update),
                   answer.update ? fmt::format(" [step {}]", answer.step) : "",
                   isRepeated ? ", as above" : "");
        if (!isRepeated) {
            for (const Question& cause : std::views::reverse(answer.causes)) {
                pending.emplace_back(cause, depth + 1);
            }
        }
    }
}

} // namespace

ExitStatus whyCommand(const Invocation& invocation) {
    const auto program = openProgram(invocation.file, invocation.read);
    const std::string& function = invocation.run.function;
    const OperationId operation =
        findOperation(*program, invocation.id,
                      function.empty() ? FunctionId() : findFunction(*program, function));
    const Trace trace = solve(*program, invocation.run);
    const History history(*program, trace);
    if (history.cellsOf(operation).empty()) {
        throw InputError("this analysis has no fact about " + program->name(operation));
    }
    for (const CellId cell : history.cellsOf(operation)) {
        printTree(history, {cell, history.horizonAt(invocation.moment(trace))});
    }
    return reportConvergence(invocation, trace);
}

} // namespace fixscope
