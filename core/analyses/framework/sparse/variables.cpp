#include "core/analyses/framework/sparse/variables.h"

#include <algorithm>

namespace fixscope::sparse {

using Role = Storage::Role;

Variables::Variables(const Program& program, const Storage* storage, const CallGraph& calls)
    : m_program(program), m_storage(storage), m_calls(calls), m_results(program.functions.size()) {
    if (storage == nullptr) {
        return;
    }
    findPointers();
    if (!variables.empty()) {
        for (const OperationId operation : program.operations.ids()) {
            checkUses(operation);
        }
    }
    for (const CallGraph::Call& call : calls.calls) {
        checkCall(call);
    }
    for (const VariableId variable : variables.ids()) {
        variables[variable].shape = variables[leader(variable)].shape;
    }
    for (const Pointer& pointer : m_pointers) {
        if (variables[pointer.variable].shape) {
            cut({pointer.variable,
                 std::span(m_indices).subspan(pointer.firstIndex, pointer.indexCount)});
        }
    }
    limitGlobals();
    for (const FunctionId function : calls.calleesFirst) {
        if (calls.isCalled(function)) {
            variables.add({program.functions[function].header, function, shapes.add({})});
        }
    }
    numberSlots();
}

void Variables::findPointers() {
    m_pointerOf = Table<OperationId, PointerId>(m_program.operations.size());
    for (const OperationId operation : m_program.operations.ids()) {
        const Role role = m_storage->role(operation);
        if (role == Role::Variable) {
            const FunctionId function = m_program.functionOf(operation);
            const bool isParameter =
                m_program.operations[operation].kind == OperationKind::Parameter;
            const VariableId variable = variables.add(
                {operation, function, shapes.add({m_storage->contentType(operation)})});
            m_leaders.add(variable);
            m_pointerOf[operation] = m_pointers.add({variable});
            if (function ? isParameter && m_calls.isOpen(function) : m_calls.hasForeignCalls) {
                giveUp(variable);
            }
        } else if (role == Role::Member) {
            const auto operands = m_program.operands(operation);
            const PointerId baseId = m_pointerOf[operands.front()];
            if (!baseId || m_pointers[baseId].indexCount + operands.size() > maxDepth) {
                continue;
            }
            const Pointer base = m_pointers[baseId];
            const auto first = static_cast<std::uint32_t>(m_indices.size());
            for (std::uint32_t index = 0; index < base.indexCount; ++index) {
                m_indices.push_back(m_indices[base.firstIndex + index]);
            }
            m_indices.insert(m_indices.end(), operands.begin() + 1, operands.end());
            m_pointerOf[operation] = m_pointers.add(
                {base.variable, first, static_cast<std::uint32_t>(m_indices.size() - first)});
        }
    }
}

void Variables::checkUses(OperationId user) {
    const auto operands = m_program.operands(user);
    for (const OperationId& operand : operands) {
        if (!m_pointerOf[operand] || m_program.operations[user].kind == OperationKind::Annotation) {
            continue;
        }
        const VariableId variable = m_pointers[m_pointerOf[operand]].variable;
        const Role role = m_storage->role(user);
        const bool accesses =
            &operand == operands.data() && (role == Role::Load || role == Role::Store ||
                                            (role == Role::Member && m_pointerOf[user]));
        const FunctionId owner = variables[variable].function;
        const bool isInScope = !owner || m_program.functions[owner].operations.contains(user);
        const FunctionId writer =
            !owner && role == Role::Store ? m_program.functionOf(user) : FunctionId();
        if (!isInScope || (writer && m_calls.runsUnseen(writer)) ||
            !(accesses || m_calls.find(user))) {
            giveUp(variable);
        }
    }
}

/// An argument is followed into a call if it is a whole local variable, passed once.
void Variables::checkCall(const CallGraph::Call& call) {
    const auto arguments = m_program.operands(call.operation).subspan(1);
    std::vector<VariableId> passed;
    for (std::size_t position = 0; const OperationId parameter : m_calls.parameters(call.callee)) {
        const PointerId pointer = m_pointerOf[arguments[position++]];
        const VariableId actual = pointer ? m_pointers[pointer].variable : VariableId();
        const VariableId formal =
            m_pointerOf[parameter] ? m_pointers[m_pointerOf[parameter]].variable : VariableId();
        const auto typeOf = [&](VariableId variable) {
            return m_storage->contentType(variables[variable].operation);
        };
        if (!actual || !formal || m_pointers[pointer].indexCount != 0 ||
            !variables[actual].function || typeOf(actual) != typeOf(formal)) {
            giveUp(actual);
            giveUp(formal);
            continue;
        }
        if (!variables[leader(actual)].shape) {
            giveUp(formal);
        }
        m_leaders[leader(actual)] = leader(formal);
        passed.push_back(actual);
    }
    std::ranges::sort(passed);
    for (std::size_t position = 1; position < passed.size(); ++position) {
        if (passed[position] == passed[position - 1]) {
            giveUp(passed[position]);
        }
    }
}

VariableId Variables::leader(VariableId variable) {
    while (m_leaders[variable] != variable) {
        variable = m_leaders[variable] = m_leaders[m_leaders[variable]];
    }
    return variable;
}

void Variables::giveUp(VariableId variable) {
    if (variable) {
        variables[leader(variable)].shape = {};
    }
}

/// Cuts a variable as far as the last literal index of an address.
void Variables::cut(const Address& address) {
    auto indices = address.indices;
    while (!indices.empty() && !m_storage->literalIndex(indices.back())) {
        indices = indices.first(indices.size() - 1);
    }
    const ShapeId root = variables[address.variable].shape;
    std::vector<ShapeId> reached{root};
    for (const OperationId index : indices) {
        const auto literal = m_storage->literalIndex(index);
        for (const ShapeId shape : std::exchange(reached, {})) {
            const OperationId type = shapes[shape].type;
            const std::uint32_t count = type ? m_storage->memberCount(type) : 0;
            if (shapes[shape].members.empty() && count != 0 &&
                count - 1 <= maxSlots - shapes[root].slotCount) {
                shapes[shape].members = {shapes.size(), shapes.size() + count};
                for (std::uint32_t member = 0; member < count; ++member) {
                    shapes.add({m_storage->memberType(type, member), shape});
                }
                for (ShapeId above = shape; above; above = shapes[above].parent) {
                    shapes[above].slotCount += count - 1;
                }
            }
            const auto members = shapes[shape].members;
            if (!literal) {
                std::ranges::copy(members, std::back_inserter(reached));
            } else if (*literal < members.size()) {
                reached.push_back(members[*literal]);
            }
        }
    }
}

void Variables::limitGlobals() {
    std::size_t slotCount = 0;
    for (const Variable& variable : variables) {
        slotCount += !variable.function && variable.shape ? shapes[variable.shape].slotCount : 0;
    }
    for (const VariableId variable : variables.ids()) {
        if (!variables[variable].function && slotCount * m_calls.calls.size() > maxGlobalTraffic) {
            giveUp(variable);
        }
    }
}

void Variables::numberSlots() {
    // A shape is added after its parent, so one pass in order places them all.
    for (const ShapeId shape : shapes.ids()) {
        std::uint32_t next = shapes[shape].firstSlot;
        for (const ShapeId member : shapes[shape].members) {
            shapes[member].firstSlot = std::exchange(next, next + shapes[member].slotCount);
        }
    }
    std::vector<ShapeId> pending;
    for (const VariableId id : variables.ids()) {
        Variable& variable = variables[id];
        if (!variable.shape) {
            continue;
        }
        variable.firstSlot = SlotId(slots.size());
        if (variable.function &&
            variable.operation == m_program.functions[variable.function].header) {
            m_results[variable.function] = variable.firstSlot;
        }
        for (pending.push_back(variable.shape); !pending.empty();) {
            const ShapeId shape = pending.back();
            pending.pop_back();
            const auto members = shapes[shape].members;
            for (std::uint32_t member = members.size(); member > 0; --member) {
                pending.push_back(members[member - 1]);
            }
            if (members.empty()) {
                slots.add({id, shape});
            }
        }
    }
}

Variables::Address Variables::address(OperationId pointer) const {
    if (m_pointerOf.empty() || !m_pointerOf[pointer]) {
        return {};
    }
    const auto [variable, first, count] = m_pointers[m_pointerOf[pointer]];
    return variables[variable].shape ? Address{variable, std::span(m_indices).subspan(first, count)}
                                     : Address();
}

bool Variables::listSlots(const Address& address, std::vector<SlotId>& touched) const {
    const Variable& variable = variables[address.variable];
    const auto addAll = [&](ShapeId shape) {
        for (std::uint32_t slot = 0; slot < shapes[shape].slotCount; ++slot) {
            touched.emplace_back(variable.firstSlot.value + shapes[shape].firstSlot + slot);
        }
    };
    ShapeId shape = variable.shape;
    auto indices = address.indices;
    for (; !indices.empty(); indices = indices.subspan(1)) {
        const auto literal = m_storage->literalIndex(indices.front());
        if (!literal || *literal >= shapes[shape].members.size()) {
            break;
        }
        shape = shapes[shape].members[*literal];
    }
    const std::size_t first = touched.size();
    addAll(shape);
    if (indices.size() > 1) {
        // A literal index after one that is not still rules slots out: `lights[i].color`.
        const auto isRuledOut = [&](SlotId slot) {
            const std::vector<std::uint32_t> members = path(slot);
            for (std::size_t depth = address.indices.size() - indices.size() + 1;
                 depth < std::min(members.size(), address.indices.size()); ++depth) {
                if (m_storage->literalIndex(address.indices[depth]).value_or(members[depth]) !=
                    members[depth]) {
                    return true;
                }
            }
            return false;
        };
        touched.erase(std::remove_if(touched.begin() + static_cast<std::ptrdiff_t>(first),
                                     touched.end(), isRuledOut),
                      touched.end());
    }
    return indices.empty();
}

std::vector<std::uint32_t> Variables::path(SlotId slot) const {
    std::vector<std::uint32_t> members;
    for (ShapeId shape = slots[slot].shape; shapes[shape].parent; shape = shapes[shape].parent) {
        members.push_back(shape.value - shapes[shapes[shape].parent].members.first);
    }
    std::ranges::reverse(members);
    return members;
}

std::string Variables::name(SlotId slot) const {
    const Variable& variable = variables[slots[slot].variable];
    if (variable.function && m_results[variable.function] == slot) {
        return "result";
    }
    std::string name = m_program.name(variable.operation);
    ShapeId shape = variable.shape;
    for (const std::uint32_t member : path(slot)) {
        name += m_storage->memberName(shapes[shape].type, member);
        shape = shapes[shape].members[member];
    }
    return name;
}

OperationId Variables::initializer(SlotId slot) const {
    const auto operands = m_program.operands(variables[slots[slot].variable].operation);
    return operands.empty() ? OperationId() : operands.front();
}

} // namespace fixscope::sparse
