#include "core/ir/variables.h"

namespace fixscope {

std::string nameOf(const Program& program, OperationId operation, Naming naming) {
    return naming == Naming::Ids ? program.id(operation) : program.name(operation);
}

Variables::Variables(const Program& program)
    : m_program(program), m_reassignable(program.as<Reassignable>()) {
    m_phiInputs = Lists<EdgeId, PhiInput>(program.edges.size(), [&](auto add) {
        for (const OperationId phi : program.operations.ids()) {
            if (program.operations[phi].kind != OperationKind::Phi || !isInstruction(phi)) {
                continue;
            }
            const auto operands = program.operands(phi);
            for (std::size_t label = 1; label < operands.size(); label += 2) {
                const BlockId from = program.operations[operands[label]].block;
                if (const EdgeId edge = program.edgeBetween(from, program.operations[phi].block)) {
                    add(edge, {phi, operands[label - 1]});
                }
            }
        }
    });
}

std::uint32_t Variables::bound() const {
    return isSsa() ? m_program.operations.size() : m_reassignable->variableCount();
}

VariableId Variables::of(OperationId id) const {
    if (!isSsa()) {
        return m_reassignable->assigned(id);
    }
    const Operation& operation = m_program.operations[id];
    const bool isVariable =
        operation.kind == OperationKind::Parameter || (operation.hasResult && isInstruction(id));
    return isVariable ? VariableId(id.value) : VariableId();
}

std::string Variables::name(VariableId variable, Naming naming) const {
    return isSsa() ? nameOf(m_program, OperationId(variable.value), naming)
                   : m_reassignable->variableName(variable);
}

bool Variables::isInstruction(OperationId id) const {
    using enum OperationKind;
    const Operation& operation = m_program.operations[id];
    const OperationKind kind = operation.kind;
    return operation.block && kind != Label && kind != Annotation && kind != Declaration &&
           kind != Constant && kind != Parameter && !m_program.isImplicit(id);
}

std::vector<OperationId> Variables::parameters(FunctionId function) const {
    std::vector<OperationId> found;
    for (const OperationId operation : m_program.functions[function].operations) {
        if (m_program.operations[operation].kind == OperationKind::Parameter) {
            found.push_back(operation);
        }
    }
    return found;
}

} // namespace fixscope
