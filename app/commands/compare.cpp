#include "app/commands/compare.h"

#include "app/commands/open.h"
#include "core/debug/comparison.h"
#include "core/debug/fact_table.h"
#include "core/debug/keys.h"
#include "core/formats/file.h"
#include "core/ir/error.h"
#include "core/session/contrast.h"

#include <algorithm>
#include <fmt/core.h>

namespace fixscope {
namespace {

constexpr std::size_t comparedWidth = 200;
constexpr std::size_t causesShown = 24;

/// Gives an error in `work` the name of the file that it is about.
template <typename Work>
auto concerning(const std::string& file, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(file, error.place(), error.what());
    }
}

std::string factsDiffer(std::size_t count) {
    return count == 1 ? "1 fact differs" : fmt::format("{} facts differ", count);
}

void explainEarliest(const History& history, CellId cell, const std::string& name) {
    fmt::print("\nThe earliest, in {}:\n", name);
    printWhy(history, {cell, history.horizonAt(history.trace().end())}, causesShown);
}

ExitStatus compareWithFacts(const Invocation& invocation, const Run& run) {
    const std::string& path = invocation.againstFacts;
    const auto [rows, mismatches] =
        concerning(path, [&] { return compareWithTable(run.history, readFile(path)); });
    if (mismatches.empty()) {
        fmt::print("All {} facts agree.\n", rows);
    } else {
        fmt::print("Of {}, {}, the earliest first:\n", rows, factsDiffer(mismatches.size()));
    }
    for (const Mismatch& mismatch : mismatches) {
        fmt::print("  {}: ours is {}; line {} has {}\n", mismatch.subject,
                   mismatch.cell ? mismatch.ours : "absent", mismatch.line, mismatch.theirs);
    }
    if (!mismatches.empty() && mismatches.front().cell) {
        explainEarliest(run.history, mismatches.front().cell, "our run");
    }
    return std::max(reportEnding(invocation.file, run.history),
                    mismatches.empty() ? ExitStatus::Done : ExitStatus::FoundSomething);
}

void applyAgainst(const Invocation& invocation, RunOptions& options) {
    if (!invocation.againstAnalysis.empty()) {
        options.analysis = invocation.againstAnalysis;
        options.script.clear();
    }
    if (!invocation.againstRules.empty()) {
        options.rules = invocation.againstRules;
    }
    if (!invocation.againstOrder.empty()) {
        options.order = Order::parse(invocation.againstOrder);
    }
    options.choices.clear();
}

std::shared_ptr<const Run> secondRun(const Invocation& invocation, const Session& session) {
    const Run& first = *session.runs.front();
    if (!invocation.files.empty()) {
        Invocation second = invocation;
        second.file = invocation.files.front();
        applyAgainst(invocation, second.run);
        second.statesRules = second.statesRules || !invocation.againstRules.empty();
        second.statesOrder = second.statesOrder || !invocation.againstOrder.empty();
        return concerning(second.file, [&] { return openSession(second).runs.front(); });
    }
    if (!(invocation.againstAnalysis + invocation.againstRules + invocation.againstOrder).empty()) {
        RunOptions options = first.options;
        applyAgainst(invocation, options);
        return solveAgain(first, std::move(options));
    }
    if (session.runs.size() > 1) {
        return session.runs[1];
    }
    if (const auto options = naturalOpponent(first)) {
        return solveAgain(first, *options);
    }
    throw InputError("there is nothing to compare with: give a second file, a --pin, or one of "
                     "--against-rules, --against-order, --against-analysis and --against-facts");
}

void printDifferences(const Both<const Run*>& runs, const Both<std::string>& names,
                      std::span<const Difference> differences) {
    fmt::print("{}, the earliest first ({} | {}):\n", factsDiffer(differences.size()), names.left,
               names.right);
    std::array keys{Keys(*runs.left->program), Keys(*runs.right->program)};
    for (const auto& [cells, settled] : differences) {
        const auto valueIn = [&, &cells = cells](Side side) -> std::string {
            const Trace& trace = runs[side]->trace;
            return cells[side] ? trace.cells[cells[side]].domain->text(
                                     trace.finalValues[cells[side]], comparedWidth)
                               : "absent";
        };
        const Side named = cells.left ? Side::Left : Side::Right;
        const Trace& trace = runs[named]->trace;
        fmt::print("  {}: {} | {}\n",
                   keys[cells.left ? 0 : 1].of(trace, trace.cells[cells[named]].anchor).text(),
                   valueIn(Side::Left), valueIn(Side::Right));
    }
    for (const Side side : {Side::Left, Side::Right}) {
        if (const CellId cell = differences.front().cells[side]) {
            explainEarliest(runs[side]->history, cell, names[side]);
        }
    }
}

} // namespace

ExitStatus compareCommand(const Invocation& invocation) {
    if (!invocation.againstFacts.empty() &&
        !(invocation.files.empty() && invocation.againstAnalysis.empty() &&
          invocation.againstRules.empty() && invocation.againstOrder.empty())) {
        throw InputError(
            "--against-facts takes the place of a second run, so give only one of them");
    }
    Session session = openSession(invocation);
    if (!invocation.againstFacts.empty()) {
        return compareWithFacts(invocation, *session.runs.front());
    }
    const auto second = secondRun(invocation, session);
    const Both<const Run*> runs{session.runs.front().get(), second.get()};
    const Both<std::string> names = contrast(*runs.left, *runs.right);
    const Comparison comparison(runs.left->history, runs.right->history);
    for (const Side side : {Side::Left, Side::Right}) {
        const Trace& trace = runs[side]->trace;
        fmt::print("{}: {} after {} steps\n", names[side],
                   trace.converged ? "a fixpoint" : "no fixpoint", trace.end());
    }
    fmt::print("{}\n", comparison.tellParting(names));
    if (comparison.differences().empty()) {
        fmt::print("All facts agree.\n");
    } else {
        printDifferences(runs, names, comparison.differences());
    }
    std::fflush(stdout);
    return std::max(
        {comparison.differences().empty() ? ExitStatus::Done : ExitStatus::FoundSomething,
         reportEnding(invocation.file, runs.left->history),
         reportEnding(invocation.files.empty() ? invocation.file : invocation.files[0],
                      runs.right->history)});
}

} // namespace fixscope
