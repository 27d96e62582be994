#include "core/debug/facts.h"

#include <ranges>

namespace fixscope {
namespace {

UpdateId lastChangeBefore(const History& history, CellId cell, UpdateId horizon) {
    for (const UpdateId update : std::views::reverse(history.updatesBefore(cell, horizon))) {
        if (history.trace().updates[update].changed()) {
            return update;
        }
    }
    return {};
}

/// The id of the first cause of the cell's last change. A cell that joins the calling contexts has
/// its own operation for a cause, which says nothing, so the search goes on in that context. It
/// goes on past scaffolding too, which has no id.
std::string causeOf(const History& history, CellId cell, Moment moment) {
    const Trace& trace = history.trace();
    UpdateId change = lastChangeBefore(history, cell, history.horizonAt(moment));
    while (change && !trace.causesOf(change).empty()) {
        const CellId cause = trace.causesOf(change).front();
        const Anchor& anchor = trace.cells[cause].anchor;
        const Anchor& own = trace.cells[cell].anchor;
        const bool isScaffolding = trace.cells[cause].domain->report() == Domain::Report::Nothing;
        if (!isScaffolding &&
            (anchor.operation != own.operation || anchor.context == own.context)) {
            return history.program().id(anchor.operation);
        }
        change = lastChangeBefore(history, cause, change);
    }
    return {};
}

Fact factAbout(const History& history, CellId cell, Moment moment, std::string_view scope) {
    using enum Domain::Report;
    const Program& program = history.program();
    const CellRecord& record = history.trace().cells[cell];
    const OperationId operation = record.anchor.operation;
    const std::string& part = history.trace().partOf(record.anchor);
    const Domain::Report report = record.domain->report();
    const Value value = history.valueAt(cell, moment);
    Fact fact{cell, operation, scope, program.id(operation), {}, {}};
    if (report == PartWithValue) {
        fact.state = part.substr(part.starts_with(' ') ? 1 : 0);
    } else {
        fact.id += part;
        fact.state = report == MnemonicWithValue ? program.mnemonic(operation)
                                                 : std::string(record.domain->state(value).name);
    }
    if (report == WithCause) {
        fact.detail = causeOf(history, cell, moment);
    } else if (report != StateAlone) {
        fact.detail = record.domain->detail(value, ValueStyle::printed());
    }
    return fact;
}

} // namespace

bool isPrinted(const History& history, CellId cell) {
    const auto& [anchor, initial, rule, domain] = history.trace().cells[cell];
    const FunctionId function = history.program().functionOf(anchor.operation);
    return function && !anchor.edge() && anchor.context == 0 &&
           domain->report() != Domain::Report::Nothing &&
           domain->report() != Domain::Report::Unprinted &&
           (anchor.part != 0 || history.program().functions[function].header != anchor.operation);
}

void forEachFact(const History& history, Moment moment,
                 const std::function<void(const Fact&)>& visit) {
    const Program& program = history.program();
    for (const FunctionId id : program.functions.ids()) {
        const Function& function = program.functions[id];
        const std::string scope = program.id(program.functions[program.outermost(id)].header);
        for (const OperationId operation : function.operations) {
            for (const CellId cell : history.cellsOf(operation)) {
                if (isPrinted(history, cell)) {
                    visit(factAbout(history, cell, moment, scope));
                }
            }
        }
    }
}

} // namespace fixscope
