#include "app/commands/changes_report.h"

#include "core/results/table_text.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t changesListed = 4;
constexpr std::size_t findingsListed = 10;
constexpr std::size_t curveWidth = 60;
constexpr std::size_t operationWidth = 100;

void printAmount(const Changes::Amount& amount) {
    fmt::print("  {:<32} {:<26} {}\n", oneLine(amount.title, 60), amount.text(),
               amount.deltaText());
}

/// Both curves are drawn to one height, each over the whole width.
void printCurves(const Changes& changes) {
    constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    if (changes.curves.left.empty() || changes.curves.right.empty() ||
        changes.curves.left == changes.curves.right) {
        return;
    }
    const auto top =
        static_cast<double>(std::max({std::ranges::max(changes.curves.left),
                                      std::ranges::max(changes.curves.right), std::uint64_t{1}}));
    fmt::print("\n{}\n", changes.chartTitle);
    for (const Side side : {Side::Left, Side::Right}) {
        const std::span curve(changes.curves[side]);
        std::string line;
        for (const std::uint64_t height : resampled(curve, curveWidth)) {
            line += bars[static_cast<std::size_t>(
                std::lround(static_cast<double>(height) / top * (bars.size() - 1)))];
        }
        fmt::print("  {:<7}{} {}\n", side == Side::Left ? "before" : "after", line,
                   amountText(std::ranges::max(curve), changes.chartUnit));
    }
}

std::string placeIn(const Run& run, OperationId operation) {
    return placeText(*run.program, operation, run.input->path);
}

void printFindings(const std::vector<Finding>& findings, const Run& run, const char* verdict) {
    if (!findings.empty()) {
        fmt::print("\n{} {}\n", countOf(findings.size(), "finding is", "findings are"), verdict);
    }
    for (const Finding& finding : findings | std::views::take(findingsListed)) {
        fmt::print("  {}: {} [{}]\n", placeIn(run, finding.operation), oneLine(finding.message),
                   finding.kind);
    }
}

void printLevels(const Changes& changes, const Run& after) {
    if (!changes.levels.empty()) {
        fmt::print("\n{} level\n", countOf(changes.levels.size(), "branch or access changed its",
                                           "branches and accesses changed their"));
    }
    SourceLines lines(*after.program);
    for (const Changes::LevelChange& change : changes.levels | std::views::take(findingsListed)) {
        const OperationId operation = change.operations.right;
        const std::string_view line = lines.of(operation);
        fmt::print("  {}: {}: {}\n", placeIn(after, operation), change.text(),
                   oneLine(line.empty() ? after.program->text(operation, Verbosity::Brief)
                                        : std::string(line),
                           operationWidth));
    }
}

void printOperation(char sign, const Run& run, OperationId operation, const std::string& remark) {
    fmt::print("  {} {}: {}{}{}\n", sign, placeIn(run, operation),
               oneLine(run.program->text(operation, Verbosity::Brief), operationWidth),
               remark.empty() ? "" : "  ", oneLine(remark));
}

void printOperations(const Changes& changes, const Both<const Run*>& runs) {
    const auto& [removed, added] = changes.operations;
    if (removed.empty() && added.empty() && changes.changed.empty()) {
        return;
    }
    fmt::print("\nInstructions: {} added, {} removed, {} changed\n", amountText(added.size()),
               amountText(removed.size()), amountText(changes.changed.size()));
    // Someone who edited the source knows what the edit was, and not the instructions.
    if (runs.right->program->hasControlFlow() && holdsSource(*runs.right->program)) {
        return;
    }
    for (const Side side : {Side::Right, Side::Left}) {
        for (const OperationId operation :
             changes.operations[side] | std::views::take(changesListed)) {
            printOperation(side == Side::Left ? '-' : '+', *runs[side], operation,
                           runs[side]->program->caption(operation));
        }
    }
    for (const auto& [old, now] : changes.changed | std::views::take(changesListed)) {
        printOperation(
            '~', *runs.right, now,
            differenceText({runs.left->program.get(), runs.right->program.get()}, {old, now}));
    }
}

} // namespace

void printChanges(const Changes& changes, const Both<const Run*>& runs) {
    for (const Changes::Amount& figure : changes.figures) {
        printAmount(figure);
    }
    printCurves(changes);
    printFindings(changes.findings.left, *runs.left, "gone");
    printFindings(changes.findings.right, *runs.right, "new");
    printLevels(changes, *runs.right);
    for (const auto& [title, scopes] : changes.breakdowns) {
        if (scopes.size() > 1 || scopes.front().title != Changes::noScope) {
            fmt::print("\n{}, by scope\n", title);
            for (const Changes::Amount& scope : scopes | std::views::take(changesListed)) {
                printAmount(scope);
            }
        }
    }
    printOperations(changes, runs);
}

} // namespace fixscope
