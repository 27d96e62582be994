#include "core/analyses/ccp/memory.h"

#include "core/analyses/ccp/rules.h"

#include <algorithm>

namespace fixscope::ccp {

Flat::Element Memory::read(const Site& site) {
    const ValueCell cell = m_cells.valueCell(site);
    m_causes.push_back(cell);
    return m_cells.solver.read(cell);
}

bool Memory::readIndices(const Site& site, std::span<const OperationId> indices) {
    m_causes.clear();
    m_indices.clear();
    for (const OperationId index : indices) {
        if (m_indices.emplace_back(m_cells.flow.storage->literalIndex(index))) {
            continue;
        }
        const Flat::Element value = read({site.context, index});
        if (value == unknown) {
            m_cells.conclude(site, unknown, {waits, {m_causes.back()}});
            return false;
        }
        m_indices.back() = m_cells.folder->asIndex(ConstantDomain::constant(value));
        if (!m_indices.back()) {
            std::swap(m_causes.front(), m_causes.back());
        }
    }
    return true;
}

void Memory::visitLoad(const Site& load) {
    const auto address = m_variables.address(m_cells.program.operands(load.operation).front());
    const auto& variable = m_variables.variables[address.variable];
    if (!readIndices(load, address.indices)) {
        return;
    }
    if (std::ranges::count(m_indices, std::optional<std::uint32_t>()) != 0) {
        return m_cells.conclude(load, varying, {indexVaries, {m_causes[0]}, variable.operation});
    }
    sparse::ShapeId shape = variable.shape;
    auto index = m_indices.begin();
    for (; index != m_indices.end() && **index < m_variables.shapes[shape].members.size();
         ++index) {
        shape = m_variables.shapes[shape].members[**index];
    }
    const auto [type, parent, members, firstSlot, slotCount] = m_variables.shapes[shape];
    m_slots.clear();
    for (const sparse::VersionId version : m_cells.flow.versions.readBy(load.operation)) {
        const sparse::SlotId slot = m_cells.flow.versions[version].slot;
        if (slot.value - variable.firstSlot.value - firstSlot >= slotCount) {
            continue;
        }
        const Flat::Element value = read(m_cells.flow.site(load.context, version));
        if (!Flat::isItem(value)) {
            return m_cells.conclude(
                load, value,
                {value == unknown ? waits : loadedVarying, {m_causes.back()}, variable.operation});
        }
        m_slots.push_back(ConstantDomain::constant(value));
    }
    ConstantId constant = m_slots.size() == slotCount ? assemble(shape) : ConstantId();
    for (; index != m_indices.end(); ++index) {
        constant = m_cells.folder->member(constant, **index);
    }
    m_cells.conclude(load, ConstantDomain::from(constant),
                     {constant ? loaded : outOfBounds, m_causes, variable.operation});
}

/// Puts the constants in m_slots together, from the innermost members outwards.
ConstantId Memory::assemble(sparse::ShapeId whole) {
    const auto& shapes = m_variables.shapes;
    if (shapes[whole].members.empty()) {
        return m_slots.front();
    }
    // Breadth first, so that the members of each shape are together and after it.
    std::vector<sparse::ShapeId> order{whole};
    for (std::size_t next = 0; next < order.size(); ++next) {
        const auto members = shapes[order[next]].members;
        std::ranges::copy(members, std::back_inserter(order));
    }
    std::vector<ConstantId> values(order.size());
    std::size_t unused = order.size();
    for (std::size_t position = order.size(); position-- > 0;) {
        const auto& shape = shapes[order[position]];
        unused -= shape.members.size();
        values[position] =
            shape.members.empty()
                ? m_slots[shape.firstSlot - shapes[whole].firstSlot]
                : m_cells.folder->compose(std::span(values).subspan(unused, shape.members.size()));
    }
    return values.front();
}

void Memory::visitStore(const Site& version) {
    const sparse::Flow& flow = m_cells.flow;
    const auto operands = m_cells.program.operands(version.operation);
    const bool isReturn = flow.storage->role(version.operation) == Storage::Role::Return;
    const OperationId variable = flow.variableOf(version.version);
    if (!readIndices(version,
                     isReturn ? operands.first(0) : m_variables.address(operands[0]).indices)) {
        return;
    }
    const auto before = [&] {
        return read(flow.site(version.context, flow.versions.inputs(version.version).front()));
    };
    const std::vector<std::uint32_t> path = m_variables.path(flow.versions[version.version].slot);
    bool mayMiss = false;
    for (std::size_t depth = 0; depth < std::min(path.size(), m_indices.size()); ++depth) {
        mayMiss |= !m_indices[depth];
        if (m_indices[depth].value_or(path[depth]) != path[depth]) {
            const Flat::Element kept = before();
            return m_cells.conclude(version, kept, {storedElsewhere, m_causes, variable});
        }
    }
    if (m_indices.size() > path.size()) {
        return m_cells.conclude(version, varying, {storedInPart, m_causes, variable});
    }
    Flat::Element value = read({version.context, operands[isReturn ? 0 : 1]});
    std::swap(m_causes.front(), m_causes.back());
    for (std::size_t depth = m_indices.size(); depth < path.size() && Flat::isItem(value);
         ++depth) {
        value = ConstantDomain::from(
            m_cells.folder->member(ConstantDomain::constant(value), path[depth]));
    }
    if (mayMiss) {
        value = Flat::join(value, before());
    }
    const Rule& rule = isReturn ? returns : mayMiss ? storedPerhaps : stored;
    m_cells.conclude(version, value, {rule, m_causes, variable});
}

} // namespace fixscope::ccp
