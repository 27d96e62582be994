#include "core/analyses/divergence/fixpoint.h"

#include "core/ir/storage.h"

#include <algorithm>

namespace fixscope::divergence {

Fixpoint::Fixpoint(const History& history)
    : history(history), program(history.program()),
      isUpstream(std::ranges::count(history.trace().parts, afterCallPart) == 0),
      model(program.require<Parallel>().makeExecutionModel(isUpstream)) {
    const bool takesAll =
        isUpstream || std::ranges::none_of(program.functions, &Function::isEntryPoint);
    m_isUsed.assign(program.functions.size(), takesAll);
    std::vector<FunctionId> pending;
    const auto use = [&](FunctionId function) {
        if (!m_isUsed[function.value]) {
            m_isUsed[function.value] = true;
            pending.push_back(function);
        }
    };
    for (const FunctionId function : program.functions.ids()) {
        const auto* storage = program.as<Storage>();
        if (program.functions[function].isEntryPoint || storage == nullptr ||
            storage->isExported(function)) {
            use(function);
        }
    }
    while (!pending.empty()) {
        const Function& function = program.functions[pending.back()];
        pending.pop_back();
        for (const OperationId operation : function.operations) {
            std::ranges::for_each(program.callees(operation), use);
        }
    }
}

Uniformity Fixpoint::levelOf(CellId cell) const {
    const Trace& trace = history.trace();
    return cell ? LevelDomain::read(*trace.cells[cell].domain, trace.finalValues[cell])
                      .value_or(Uniformity())
                : Uniformity();
}

CellId Fixpoint::cellOf(OperationId operation) const {
    const auto cells = history.cellsOf(operation);
    const bool isOwn = !cells.empty() && history.trace().isMain(cells.front()) &&
                       history.trace().cells[cells.front()].anchor.context == 0;
    return isOwn ? cells.front() : CellId();
}

CellId Fixpoint::worse(CellId left, CellId right) const {
    const auto rank = [&](CellId cell) {
        return std::pair(levelOf(cell).actual, levelOf(cell).promised);
    };
    return !left || rank(right) > rank(left) ? right : left;
}

CellId Fixpoint::worstOf(OperationId operation, std::string_view part, CellId other) const {
    for (const CellId cell : history.cellsOf(operation)) {
        if (history.trace().partOf(history.trace().cells[cell].anchor) == part) {
            other = worse(other, cell);
        }
    }
    return other;
}

bool Fixpoint::runs(BlockId block) const {
    // A block that never runs has not been looked at.
    const CellId cell = cellOf(program.label(block));
    return m_isUsed[program.blocks[block].function.value] && cell &&
           (!history.updatesOf(cell).empty() || levelOf(cell) != Level::Uniform);
}

} // namespace fixscope::divergence
