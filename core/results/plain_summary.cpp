#include "core/results/plain_summary.h"

#include "core/debug/facts.h"
#include "core/solver/cell_name.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

/// The printed facts of the main domain, by the position of their state among its states.
std::vector<std::vector<CellId>> factsByState(const History& history) {
    const Trace& trace = history.trace();
    const std::span<const State> states = trace.mainDomain().states();
    std::vector<std::vector<CellId>> facts(states.size());
    for (const OperationId operation : history.program().operations.ids()) {
        for (const CellId cell : history.cellsOf(operation)) {
            if (trace.isMain(cell) && isPrinted(history, cell)) {
                const auto state = std::ranges::find(
                    states, trace.state(cell, trace.finalValues[cell]).name, &State::name);
                facts[std::min(static_cast<std::size_t>(state - states.begin()), states.size() - 1)]
                    .push_back(cell);
            }
        }
    }
    return facts;
}

/// The rarest states come first, since they are the news.
SummaryTable tableOfFacts(const History& history, std::vector<std::vector<CellId>> facts) {
    using enum SummaryTable::Column::Type;
    const Trace& trace = history.trace();
    const bool hasParts = std::ranges::any_of(std::views::join(facts), [&](CellId cell) {
        return !plainPart(trace.partOf(trace.cells[cell].anchor)).empty();
    });
    std::vector<SummaryTable::Column> columns{{"instruction", "Instruction", Instruction},
                                              {"fact", "Fact", Fact},
                                              {"scope", "In", Scope}};
    if (hasParts) {
        columns.insert(columns.begin() + 1, {"part", "Part", Code});
    }
    SummaryTable table("facts", "Facts", std::move(columns));
    std::ranges::stable_sort(facts, {}, &std::vector<CellId>::size);
    for (const CellId cell : std::views::join(facts)) {
        const Anchor& anchor = trace.cells[cell].anchor;
        table.add({anchor.operation, cell}, {std::string(plainPart(trace.partOf(anchor)))});
    }
    return table;
}

} // namespace

void completeSummary(const History& history, const Check* check, Summary& summary) {
    const Trace& trace = history.trace();
    if (summary.headline.empty() && !summary.findings.empty()) {
        const Finding& first = summary.findings.front();
        summary.headline = countOf(summary.findings.size(), "finding") +
                           (summary.findings.size() == 1 ? ":" : ". The first:");
        summary.detail = first.message + '.';
        summary.isAlarm = first.severity == Severity::Warning && first.weight == 0;
        summary.focus = first.operation;
        summary.focusCell = first.cause;
    }
    if (!summary.headline.empty() && !summary.tables.empty()) {
        return;
    }
    const auto facts = factsByState(history);
    if (summary.figures.empty()) {
        for (std::size_t number = 0; number < facts.size(); ++number) {
            const std::string state(trace.mainDomain().states()[number].name);
            std::string name = state;
            std::ranges::replace(name, ' ', '-');
            if (!facts[number].empty()) {
                summary.figures.push_back({name, "Facts that are " + state, facts[number].size()});
            }
        }
    }
    const SummaryTable& table = summary.tables.emplace_back(tableOfFacts(history, facts));
    if (!summary.headline.empty()) {
        return;
    }
    summary.isAlarm = !trace.converged;
    summary.headline = !trace.converged   ? "There is no fixpoint."
                       : check != nullptr ? "Nothing was found."
                                          : countOf(table.rows.size(), "fact") + '.';
    summary.detail =
        !trace.converged   ? "The run stopped after " + countOf(trace.end(), "step") + '.'
        : check != nullptr ? "Checked for " + std::string(check->subject) + '.'
                           : "The fixpoint was reached in " + countOf(trace.end(), "step") + '.';
}

} // namespace fixscope
