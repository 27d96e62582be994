#include "app/commands/open.h"

#include "core/debug/diagnosis.h"
#include "core/debug/narrator.h"
#include "core/open/open.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <ranges>
#include <set>

namespace fixscope {
namespace {

/// Past this depth the rows stop moving right, or a long chain would print a huge triangle.
constexpr std::size_t deepestIndent = 24;

} // namespace

Session openSession(const Invocation& invocation, const std::stop_token& stop) {
    return openFile(invocation.file, invocation.read, invocation.run, stop,
                    {invocation.statesRules, invocation.statesOrder});
}

ExitStatus reportEnding(const std::string& file, const History& history) {
    const Trace& trace = history.trace();
    const std::string name = file == "-" ? "<stdin>" : file;
    for (const std::string& warning : trace.warnings) {
        fmt::print(stderr, "{}\n", oneLine(warning));
    }
    if (trace.converged && !trace.imported) {
        return ExitStatus::Done;
    }
    if (!trace.converged) {
        fmt::print(stderr, "{}: error: no fixpoint after {} steps\n", name, trace.end());
    }
    for (const Remark& remark : describe(history, diagnose(history))) {
        const std::string lead = remark.isDetail   ? "    "
                                 : trace.converged ? name + ": warning: "
                                                   : "  ";
        fmt::print(stderr, "{}{}\n", lead, oneLine(remark.text));
    }
    return trace.converged ? ExitStatus::Done : ExitStatus::NoFixpoint;
}

void printWhy(const History& history, Question root, std::size_t mostRows) {
    const Narrator narrator(history);
    std::set<std::pair<CellId, UpdateId>> explained;
    for (std::vector<std::pair<Question, std::size_t>> pending{{root, 0}}; !pending.empty();) {
        if (mostRows-- == 0) {
            fmt::print("… and more, which `fixscope why` prints.\n");
            return;
        }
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

} // namespace fixscope
