// How a Bril module is named and printed.

#include "core/formats/bril/module.h"

#include <fmt/format.h>

namespace fixscope::bril {
namespace {

/// More operands than this are cut short in a brief line.
constexpr std::size_t briefOperands = 12;

class LinePrinter {
public:
    LinePrinter(const Module& module, OperationId operation, Verbosity verbosity)
        : m_module(module), m_operation(operation), m_isBrief(verbosity == Verbosity::Brief) {}

    std::vector<Token> print() && {
        const Opcode opcode = m_module.opcode(m_operation);
        if (opcode == Opcode::Function || opcode == Opcode::Label) {
            m_tokens.push_back({TokenKind::Name, m_module.name(m_operation), m_operation});
            opcode == Opcode::Function ? addType() : add(TokenKind::Plain, ":");
            return std::move(m_tokens);
        }
        const VariableId variable = m_module.assigned(m_operation);
        if (variable && opcode != Opcode::Set) {
            addName(m_operation);
            addType();
            add(TokenKind::Plain, " = ");
        }
        add(TokenKind::Opcode, m_module.mnemonic(m_operation));
        if (opcode == Opcode::Const) {
            add(TokenKind::Plain, " ");
            add(TokenKind::Literal, m_module.statement(m_operation).literal.text());
        } else if (opcode == Opcode::Set) {
            add(TokenKind::Plain, " ");
            m_tokens.push_back(
                {TokenKind::Name, m_module.variableName(m_module.shadowed(variable)), m_operation});
        }
        if (opcode != Opcode::Get) {
            addOperands();
        }
        return std::move(m_tokens);
    }

private:
    void addOperands() {
        for (std::size_t count = 0; const OperationId operand : m_module.operands(m_operation)) {
            add(TokenKind::Plain, " ");
            if (m_isBrief && count++ == briefOperands) {
                return add(TokenKind::Faint, "…");
            }
            addName(operand);
        }
    }

    /// The file speaks of variables. Only a merge must say which assignments it means.
    void addName(OperationId target) {
        const VariableId variable = m_module.assigned(target);
        const bool isLabel = m_module.opcode(target) == Opcode::Label;
        const bool isMerged =
            m_module.opcode(m_operation) == Opcode::Merge && target != m_operation;
        const bool isFaint = isLabel && m_module.opcode(m_operation) != Opcode::Jmp;
        m_tokens.push_back(
            {isFaint ? TokenKind::Faint : TokenKind::Name,
             variable && !isMerged ? m_module.variableName(variable) : m_module.name(target),
             target});
    }

    void addType() {
        if (const std::string type = m_module.caption(m_operation); !m_isBrief && !type.empty()) {
            add(TokenKind::Faint, ": " + type);
        }
    }

    void add(TokenKind kind, std::string text) { m_tokens.push_back({kind, std::move(text)}); }

    const Module& m_module;
    OperationId m_operation;
    bool m_isBrief;
    std::vector<Token> m_tokens;
};

std::string blockName(const Statement& label, std::uint32_t number) {
    return number == 0 ? std::string(label.name) : fmt::format("b{}", number);
}

} // namespace

std::string Module::id(OperationId operation) const {
    const Origin& origin = m_origins[operation];
    const Opcode code = opcode(operation);
    if (code == Opcode::Function || code == Opcode::Label) {
        return blockName(statement(operation), origin.number);
    }
    const BlockId block = operations[operation].block;
    const std::string home =
        block ? blockName(statement(label(block)), m_origins[label(block)].number) : "";
    if (!origin.variable) {
        return fmt::format("{}#{}", home, operation.value - label(block).value);
    }
    const Variable& variable = m_variables[origin.variable];
    const std::string plain = variableName(origin.variable);
    if (code == Opcode::Unassigned) {
        return plain + "#unassigned";
    }
    if (code == Opcode::Merge) {
        return fmt::format("{}@{}#in", plain, home);
    }
    if (code == Opcode::Parameter) {
        return variable.isAlsoLabel ? plain + "#parameter" : plain;
    }
    if (origin.number != 0) {
        return fmt::format("{}@{}#{}", plain, home, origin.number + 1);
    }
    return variable.assignments > 1 || variable.isAlsoLabel ? plain + '@' + home : plain;
}

std::string Module::name(OperationId operation) const {
    if (opcode(operation) == Opcode::Function) {
        return '@' + id(operation);
    }
    const bool isLabelled = opcode(operation) == Opcode::Label && m_origins[operation].number == 0;
    return isLabelled ? '.' + id(operation) : id(operation);
}

std::string Module::variableName(VariableId variable) const {
    return std::string(m_variables[variable].name) + (m_variables[variable].shadowed ? "'" : "");
}

std::string Module::mnemonic(OperationId operation) const {
    switch (const Opcode code = opcode(operation)) {
    case Opcode::Unknown:
        return std::string(statement(operation).operation);
    case Opcode::Function:
        return "function";
    case Opcode::Parameter:
        return "parameter";
    case Opcode::Label:
        return "label";
    case Opcode::Merge:
        return "φ";
    case Opcode::Unassigned:
        return "unassigned";
    default:
        return std::string(signatures[static_cast<std::size_t>(code)].name);
    }
}

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    return LinePrinter(*this, operation, verbosity).print();
}

std::string Module::edgeLabel(EdgeId edge) const {
    const auto successors = blocks[edges[edge].from].successors;
    return successors.size() < 2 ? "" : edge == successors.front() ? "true" : "false";
}

std::uint32_t Module::line(OperationId operation) const {
    return static_cast<std::uint32_t>(statement(operation).place.line);
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    if (opcode(operation) != Opcode::Call) {
        return {};
    }
    return {functionOf(operands(operation).front())};
}

std::string Module::caption(OperationId operation) const {
    const VariableId variable = assigned(operation);
    if (variable && isImplicit(operation)) {
        return std::string(m_variables[variable].type);
    }
    const bool isTyped = variable || opcode(operation) == Opcode::Function;
    return isTyped ? std::string(statement(operation).type) : "";
}

bool Module::isImplicit(OperationId operation) const {
    return m_origins[operation].isImplicit;
}

} // namespace fixscope::bril
