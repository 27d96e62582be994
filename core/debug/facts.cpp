#include "core/debug/facts.h"

#include "core/ir/source_names.h"

#include <algorithm>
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

bool isScaffolding(const Trace& trace, CellId cell) {
    const CellRecord& record = trace.cells[cell];
    return record.anchor.kind == Anchor::Kind::Block && record.anchor.part == 0 &&
           !trace.isMain(cell);
}

} // namespace

std::vector<CellId> shownCells(const History& history, OperationId operation) {
    const Trace& trace = history.trace();
    std::vector<CellId> cells;
    for (const CellId cell : history.cellsOf(operation)) {
        const CellRecord& record = trace.cells[cell];
        if (record.anchor.context == 0 && !isScaffolding(trace, cell) &&
            record.domain->report() != Domain::Report::Nothing) {
            cells.push_back(cell);
        }
    }
    return cells;
}

bool isUnreached(const History& history, BlockId block, Moment moment) {
    const Trace& trace = history.trace();
    for (const CellId cell : history.cellsOf(history.program().label(block))) {
        if (isScaffolding(trace, cell) && trace.cells[cell].anchor.context == 0) {
            return trace.state(cell, history.valueAt(cell, moment)).tone == Tone::Absent;
        }
    }
    return false;
}

CellId highestCell(const History& history, OperationId operation, Moment moment) {
    const std::vector<CellId> cells = shownCells(history, operation);
    const auto highest = std::ranges::max_element(
        cells, {}, [&](CellId cell) { return history.toneAt(cell, moment); });
    return highest == cells.end() ? CellId() : *highest;
}

CellId cellToExplain(const History& history, OperationId operation, Moment moment) {
    const Program& program = history.program();
    if (const auto own = history.cellsOf(operation); !own.empty()) {
        const std::vector<CellId> shown = shownCells(history, operation);
        return shown.empty() ? own.front() : shown.front();
    }
    const BlockId block = program.operations[operation].block;
    if (!block || !program.hasControlFlow()) {
        return {};
    }
    const auto mention = mentionOf(program, operation);
    const OperationId value = mention                                  ? mention->value
                              : operation == program.terminator(block) ? program.condition(block)
                                                                       : OperationId();
    if (const CellId cell = value ? highestCell(history, value, moment) : CellId()) {
        return cell;
    }
    const auto ofBlock = history.cellsOf(program.label(block));
    return ofBlock.empty() ? CellId() : ofBlock.front();
}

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
