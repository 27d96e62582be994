#include "core/analyses/hlo/memory/value_table.h"

#include "core/analyses/hlo/dataflow.h"
#include "core/formats/hlo/aliasing.h"

namespace fixscope::hlo_memory {

ValueTable::ValueTable(Solver& solver, const Request& request)
    : module(request.program.require<hlo::Module>()), schedule(module),
      m_dataflow(std::make_shared<hlo_dataflow::ValueCells>(solver, request, false, &schedule)),
      m_entry(module.entryFunction()), m_made(module.positions.size()) {
    solver.solveFoundation(*hlo_dataflow::followValues(solver, request, m_dataflow), "dataflow");

    std::vector<std::pair<PositionId, PositionId>> holdings;
    std::vector<hlo_dataflow::Definition> members;
    for (const OperationId operation : schedule.order()) {
        for (const PositionId position : module.positionsOf(operation)) {
            members.clear();
            m_dataflow->store->appendMembers(solver.peek(m_dataflow->cells[position]), members);
            for (const hlo_dataflow::Definition member : members) {
                const PositionId origin = m_dataflow->store->positionOf(member);
                holdings.emplace_back(position, origin);
                if (origin == position) {
                    m_made[position] = m_positions.add(position);
                }
            }
        }
    }
    m_held = Lists<PositionId, ValueId>(module.positions.size(), [&](auto add) {
        for (const auto& [position, origin] : holdings) {
            if (m_made[origin]) {
                add(position, m_made[origin]);
            }
        }
    });
    m_isDonated.resize(m_positions.size());
    for (const hlo::Overwrite& donation : hlo::donations(module)) {
        if (m_made[donation.old] && (donation.result || !module.isScheduled)) {
            m_isDonated[m_made[donation.old].value] = true;
        }
    }
}

bool ValueTable::isArgument(ValueId value) const {
    return module.opcode(makerOf(value)) == Opcode::Parameter &&
           module.computationOf(makerOf(value)) == m_entry;
}

} // namespace fixscope::hlo_memory
