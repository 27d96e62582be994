#include "core/analyses/script/program_data.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

namespace fixscope::script {

using nlohmann::json;

ProgramData::ProgramData(const Program& program)
    : m_program(program), m_variables(program), m_integers(integerOperations(program)) {}

std::vector<OperationId> ProgramData::instructions(BlockId block) const {
    std::vector<OperationId> found;
    std::ranges::copy_if(
        m_program.blocks[block].operations, std::back_inserter(found),
        [&](OperationId operation) { return m_variables.isInstruction(operation); });
    return found;
}

json ProgramData::operand(OperationId operation) const {
    if (const VariableId variable = m_variables.of(operation)) {
        return m_variables.name(variable, Naming::Ids);
    }
    const IntegerOperation& integer = m_integers[operation];
    if (integer.kind != IntegerOperation::Kind::Literal) {
        return nullptr;
    }
    return integer.width == 1 ? json(integer.literal != 0) : json(integer.literal);
}

json ProgramData::describe(OperationId instruction) const {
    json arguments = json::array();
    json operands = json::array();
    for (const OperationId input : m_program.operands(instruction)) {
        const OperationKind kind = m_program.operations[input].kind;
        if (kind != OperationKind::Label && kind != OperationKind::Declaration) {
            operands.push_back(operand(input));
        }
        if (m_variables.of(input)) {
            arguments.push_back(operand(input));
        }
    }
    const auto* arithmetic = m_program.as<Arithmetic>();
    if (const auto literal = arithmetic ? arithmetic->writtenLiteral(instruction) : std::nullopt) {
        operands.push_back(std::visit([](auto value) { return json(value); }, *literal));
    }
    return {{"op", m_program.mnemonic(instruction)},
            {"dest", m_variables.of(instruction) ? operand(instruction) : json()},
            {"args", std::move(arguments)},
            {"operands", std::move(operands)},
            {"id", m_variables.of(instruction) ? json(m_program.id(instruction)) : json()},
            {"expression", isExpression(m_program, instruction)
                               ? json(expressionText(m_program, instruction, Naming::Ids))
                               : json()},
            {"isInteger", m_variables.of(instruction) && m_integers[instruction].width > 1},
            {"isPhi", m_program.operations[instruction].kind == OperationKind::Phi},
            {"text", m_program.text(instruction, Verbosity::Brief)}};
}

json ProgramData::describe(EdgeId edge) const {
    const auto [from, to] = m_program.edges[edge];
    const OperationId condition = m_program.condition(from);
    json phis = json::array();
    for (const auto& [phi, value] : m_variables.phiInputs(edge)) {
        phis.push_back({{"dest", operand(phi)}, {"operand", operand(value)}});
    }
    return {{"from", name(from)},
            {"to", name(to)},
            {"condition", condition ? operand(condition) : json()},
            {"label", m_program.edgeLabel(edge)},
            {"phis", std::move(phis)}};
}

json ProgramData::describe(FunctionId function) const {
    json parameters = json::array();
    std::set<std::string> variables;
    for (const OperationId operation : m_program.functions[function].operations) {
        if (const VariableId variable = m_variables.of(operation)) {
            variables.insert(m_variables.name(variable, Naming::Ids));
            if (m_program.operations[operation].kind == OperationKind::Parameter) {
                parameters.push_back(operand(operation));
            }
        }
    }
    json blocks = json::array();
    json edges = json::array();
    std::set<std::string> expressions;
    std::map<std::string, std::set<std::string>> readers;
    for (const BlockId block : m_program.functions[function].blocks) {
        json described = json::array();
        for (const OperationId instruction : instructions(block)) {
            described.push_back(describe(instruction));
            if (const json& expression = described.back()["expression"]; expression.is_string()) {
                expressions.insert(expression.get<std::string>());
                for (const json& variable : described.back()["args"]) {
                    readers[variable.get<std::string>()].insert(expression.get<std::string>());
                }
            }
        }
        blocks.push_back({{"name", name(block)}, {"instructions", std::move(described)}});
        for (const EdgeId edge : m_program.blocks[block].successors) {
            edges.push_back(describe(edge));
        }
    }
    json readerPairs = json::array();
    for (const auto& [variable, reading] : readers) {
        readerPairs.push_back(json::array({variable, reading}));
    }
    return {{"name", m_program.functionName(function)},
            {"parameters", std::move(parameters)},
            {"variables", variables},
            {"expressions", expressions},
            {"readers", std::move(readerPairs)},
            {"blocks", std::move(blocks)},
            {"edges", std::move(edges)}};
}

} // namespace fixscope::script
