#include "app/commands/commands.h"

#include "app/commands/changes_report.h"
#include "app/commands/open.h"
#include "core/analyses/registry.h"
#include "core/debug/comparison.h"
#include "core/debug/fact_table.h"
#include "core/debug/keys.h"
#include "core/formats/hlo/dump/directory.h"
#include "core/open/open.h"
#include "core/run/contrast.h"
#include "core/storage/json_trace/trace_reader.h"
#include "core/storage/stored_module.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <fmt/format.h>
#include <future>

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

/// A trace is compared as it stands. Options that made us solve its module again would have us
/// compare our run with our own, and find no fault.
Session openCompared(const Invocation& invocation, Input input) {
    if (isTrace(input.bytes)) {
        return openInput(std::move(input), {});
    }
    input.options = invocation.read;
    return openInput(std::move(input), invocation.run, {},
                     {invocation.statesRules, invocation.statesOrder});
}

Input inputOf(const Invocation& invocation) {
    return {readFile(invocation.file), invocation.file, {}};
}

std::shared_ptr<const Run> openSecondFile(Invocation second) {
    second.file = hlo::fileToOpen(second.files.front(), true);
    return concerning(second.file,
                      [&] { return openCompared(second, inputOf(second)).runs.front(); });
}

bool namesSecondRun(const Invocation& invocation) {
    return !(invocation.againstAnalysis + invocation.againstRules + invocation.againstOrder)
                .empty();
}

/// Our side of a comparison with an imported trace: as the trace says, but for what was typed.
std::shared_ptr<const Run> ourRunFor(const Invocation& invocation, const Run& trace) {
    const RunOptions options =
        overlay(trace.options, invocation.run, {invocation.statesRules, invocation.statesOrder});
    if (options.analysis == unnamedAnalysis) {
        throw InputError("the trace does not name its analysis; give ours with --analysis");
    }
    return solveAgain(trace, options);
}

/// The invocation, with the --against options in place of the first run's.
Invocation secondInvocation(Invocation invocation) {
    RunOptions& options = invocation.run;
    if (!invocation.againstAnalysis.empty()) {
        options.analysis = invocation.againstAnalysis;
    }
    if (!invocation.againstRules.empty()) {
        options.rules = invocation.againstRules;
        invocation.statesRules = true;
    }
    if (!invocation.againstOrder.empty()) {
        options.order = Order::parse(invocation.againstOrder);
        invocation.statesOrder = true;
    }
    return invocation;
}

std::shared_ptr<const Run> secondRun(const Invocation& invocation, const Session& session) {
    const Run& first = *session.runs.front();
    Invocation second = secondInvocation(invocation);
    if (!invocation.files.empty()) {
        if (second.run.analysis.empty() && first.trace.imported && naturalOpponent(first)) {
            second.run.analysis = first.options.analysis;
        }
        return openSecondFile(second);
    }
    const bool namesSecond = namesSecondRun(invocation);
    if (!namesSecond && session.runs.size() > 1) {
        return session.runs[1];
    }
    if (first.trace.imported) {
        return ourRunFor(second, first);
    }
    if (namesSecond) {
        return solveAgain(
            first, overlay(first.options, second.run, {second.statesRules, second.statesOrder}));
    }
    if (const auto options = naturalOpponent(first)) {
        return solveAgain(first, *options);
    }
    throw InputError("there is nothing to compare with: give a second file, a --pin, or one of "
                     "--against-rules, --against-order, --against-analysis and --against-facts");
}

/// Where the first is a module, the second run need not wait for it.
Both<std::shared_ptr<const Run>> openBoth(const Invocation& invocation) {
    Input input = inputOf(invocation);
    if (isRecording(input.bytes) || (invocation.files.empty() && !namesSecondRun(invocation))) {
        const Session session = openCompared(invocation, std::move(input));
        return {session.runs.front(), secondRun(invocation, session)};
    }
    const Invocation second = secondInvocation(invocation);
    if (!invocation.files.empty()) {
        auto other = std::async(openSecondFile, second);
        return {openCompared(invocation, std::move(input)).runs.front(), other.get()};
    }
    input.options = invocation.read;
    const Module module = readModule(std::move(input));
    RunOptions first = invocation.run;
    if (!first.namesScript()) {
        first.analysis = findAnalysis(*module.program, first.analysis).name;
    }
    auto other = std::async([&] {
        return solveModule(module,
                           overlay(first, second.run, {second.statesRules, second.statesOrder}));
    });
    return {solveModule(module, first), other.get()};
}

void printDifferences(const Both<const Run*>& runs, const Both<std::string>& names,
                      std::span<const Difference> differences) {
    fmt::print("{}, the earliest first ({} | {}):\n", factsDiffer(differences.size()), names.left,
               names.right);
    std::array keys{Keys(*runs.left->program), Keys(*runs.right->program)};
    for (const auto& [cells, settled] : differences) {
        const auto valueIn = [&, &cells = cells](Side side) -> std::string {
            const Trace& trace = runs[side]->trace;
            return cells[side]
                       ? trace.cells[cells[side]].domain->text(trace.finalValues[cells[side]],
                                                               ValueStyle::upTo(comparedWidth))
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

/// Whether the user asks what an edit or a compiler did to a module, and not how two runs of an
/// analysis differ. Naming an analysis or rules asks the latter.
bool areVersions(const Invocation& invocation, const Both<const Run*>& runs) {
    const auto isPlain = [](const Run* run) { return !run->isRecorded && run->trace.converged; };
    return !invocation.files.empty() && !namesSecondRun(invocation) &&
           invocation.run == RunOptions() && isPlain(runs.left) && isPlain(runs.right) &&
           runs.left->program->format().id == runs.right->program->format().id;
}

ExitStatus compareVersions(const Both<std::shared_ptr<const Run>>& runs,
                           const Both<std::string>& names) {
    const Changes changes = findChanges(runs);
    fmt::print("{} → {}\n", names.left, names.right);
    printChanges(changes, {runs.left.get(), runs.right.get()});
    const std::size_t differing =
        Comparison(runs.left->history, runs.right->history).differences().size();
    if (changes.empty() && differing == 0) {
        fmt::print("Nothing has changed. All facts agree.\n");
    } else if (differing != 0 && (changes.empty() || runs.left->program->hasControlFlow())) {
        fmt::print("\n{}; `--analysis {}` lists them.\n", factsDiffer(differing),
                   runs.left->options.analysis);
    }
    return changes.empty() && differing == 0 ? ExitStatus::Done : ExitStatus::FoundSomething;
}

} // namespace

ExitStatus compareCommand(const Invocation& invocation) {
    if (!invocation.againstFacts.empty() &&
        !(invocation.files.empty() && invocation.againstAnalysis.empty() &&
          invocation.againstRules.empty() && invocation.againstOrder.empty())) {
        throw InputError(
            "--against-facts takes the place of a second run, so give only one of them");
    }
    if (!invocation.againstFacts.empty()) {
        return compareWithFacts(invocation,
                                *openCompared(invocation, inputOf(invocation)).runs.front());
    }
    const auto opened = openBoth(invocation);
    const Both<const Run*> runs{opened.left.get(), opened.right.get()};
    const Both<std::string> names = contrast(*runs.left, *runs.right);
    if (areVersions(invocation, runs)) {
        return compareVersions(opened, names);
    }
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
