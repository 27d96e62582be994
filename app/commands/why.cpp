#include "app/commands/commands.h"
#include "app/commands/open.h"
#include "core/ir/lookup.h"
#include "core/support/error.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {

ExitStatus whyCommand(const Invocation& invocation) {
    const Session session = openSession(invocation);
    const Run& run = *session.runs.front();
    const std::string& function = run.options.function;
    const CellName name =
        CellName::parse(*run.program, invocation.id,
                        function.empty() ? FunctionId() : findFunction(*run.program, function));
    std::vector<CellId> cells;
    std::ranges::copy_if(
        run.history.cellsOf(name.operation), std::back_inserter(cells),
        [&](CellId cell) { return name.part.empty() || name.names(run.trace, cell); });
    // The cells of calling contexts, and scaffolding, come up among the causes of the others.
    const auto isBackground = [&](CellId cell) {
        const CellRecord& record = run.trace.cells[cell];
        return record.anchor.context != 0 || record.domain->report() == Domain::Report::Nothing;
    };
    if (!std::ranges::all_of(cells, isBackground)) {
        std::erase_if(cells, isBackground);
    }
    if (cells.empty()) {
        throw InputError("this analysis has no fact about " + run.program->name(name.operation) +
                         name.part);
    }
    for (const CellId cell : cells) {
        fmt::print("{}", cell == cells.front() ? "" : "\n");
        printWhy(run.history, {cell, run.history.horizonAt(invocation.moment(run.trace))});
    }
    return reportEnding(invocation.file, run.history);
}

} // namespace fixscope
