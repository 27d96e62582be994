#include "core/debug/why.h"

#include <ranges>
#include <set>

namespace fixscope {
namespace {

/// What a cell that nothing has looked into is waiting for.
std::vector<CellId> awaitedBy(const History& history, Question question) {
    const Program& program = history.program();
    const CellRecord& record = history.trace().cells[question.cell];
    const BlockId block = program.operations[record.anchor.operation].block;
    std::vector<CellId> awaited;
    if (!block) {
        return awaited;
    }
    if (record.initialRule->role == Rule::Role::AwaitsEdges) {
        for (const EdgeId edge : program.predecessors[block]) {
            if (history.cellOf(edge)) {
                awaited.push_back(history.cellOf(edge));
            }
        }
    } else if (record.initialRule->role == Rule::Role::AwaitsBlock) {
        for (const CellId cell : history.cellsOf(program.label(block))) {
            if (history.updatesBefore(cell, question.horizon).empty()) {
                awaited.push_back(cell);
            }
        }
    }
    return awaited;
}

} // namespace

Answer explain(const History& history, Question question) {
    const Trace& trace = history.trace();
    const auto [cell, horizon] = question;
    Answer answer{cell, history.valueBefore(cell, horizon), trace.cells[cell].initialRule, {}, 0,
                  {}};
    for (const UpdateId id : std::views::reverse(history.updatesBefore(cell, horizon))) {
        const Update& update = trace.updates[id];
        if (update.rule->role == Rule::Role::Idle) {
            continue;
        }
        answer.rule = update.rule;
        answer.update = id;
        answer.step = update.step;
        std::set<CellId> listed;
        for (const CellId cause : trace.causesOf(id)) {
            // A cause that still holds is explained with all that is known by now. One that has
            // moved on since is explained as it was when it was read.
            const bool holds =
                history.valueBefore(cause, id) == history.valueBefore(cause, horizon);
            if (listed.insert(cause).second) {
                answer.causes.push_back({cause, holds ? horizon : id});
            }
        }
        return answer;
    }
    for (const CellId awaited : awaitedBy(history, question)) {
        answer.causes.push_back({awaited, horizon});
    }
    return answer;
}

} // namespace fixscope
