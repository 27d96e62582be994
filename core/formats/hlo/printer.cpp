// A Module's text.

#include "core/formats/hlo/module.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

constexpr std::size_t operandsInBrief = 6;
constexpr std::size_t briefLength = 32;
constexpr std::size_t fullLength = 400;

/// Those that say what an instruction does, and not how it is laid out or compiled.
constexpr auto briefAttributes = std::to_array<std::string_view>(
    {"index", "direction", "custom_call_target", "condition", "body", "to_apply", "calls",
     "true_computation", "false_computation", "branch_computations"});

class InstructionPrinter {
public:
    InstructionPrinter(const Module& module, OperationId operation, Verbosity verbosity)
        : m_module(module), m_operation(operation), m_instruction(module.instructions[operation]),
          m_isBrief(verbosity == Verbosity::Brief) {}

    std::vector<Token> print() && {
        const FunctionId function = m_module.computationOf(m_operation);
        if (m_module.opcode(m_operation) == Opcode::Header) {
            addMarkedName(m_module.functions[function].isEntryPoint, "ENTRY ");
            add(TokenKind::Faint, ":");
            return std::move(m_tokens);
        }
        addMarkedName(m_module.computations[function].root == m_operation, "ROOT ");
        add(TokenKind::Faint, " = ");
        if (!m_isBrief && m_instruction.shape != Shapes::someArray) {
            add(TokenKind::Faint,
                oneLine(m_module.shapes.text(m_instruction.shape, true, fullLength)) + ' ');
        }
        add(TokenKind::Opcode, m_module.mnemonic(m_operation));
        add(TokenKind::Plain, "(");
        addOperands();
        add(TokenKind::Plain, ")");
        addAttributes();
        return std::move(m_tokens);
    }

private:
    void add(TokenKind kind, std::string text, OperationId target = {}) {
        m_tokens.push_back({kind, std::move(text), target});
    }

    void addName(OperationId named) {
        add(TokenKind::Name, m_isBrief ? m_module.name(named) : '%' + m_module.id(named), named);
    }

    void addMarkedName(bool isMarked, const char* mark) {
        if (isMarked) {
            add(TokenKind::Faint, mark);
        }
        addName(m_operation);
    }

    std::string shortened(std::string_view text) const {
        return oneLine(text, m_isBrief ? briefLength : fullLength);
    }

    void addOperands() {
        if (m_module.opcode(m_operation) == Opcode::Parameter) {
            add(TokenKind::Literal, std::to_string(m_instruction.number));
        } else if (m_module.opcode(m_operation) == Opcode::Constant) {
            add(TokenKind::Literal, shortened(m_module.textOf(m_instruction.literal)));
        }
        const auto operands = m_module.operands(m_operation);
        for (std::size_t slot = 0; slot < operands.size(); ++slot) {
            if (slot != 0) {
                add(TokenKind::Plain, ", ");
            }
            if (m_isBrief && slot == operandsInBrief && operands.size() > slot + 1) {
                return add(TokenKind::Faint, fmt::format("… {} more", operands.size() - slot));
            }
            const OperationId operand = operands[slot];
            const std::string_view literal =
                m_module.textOf(m_module.instructions[operand].literal);
            if (m_isBrief && !literal.empty() && literal.find_first_of("{(") == literal.npos) {
                add(TokenKind::Literal, shortened(literal), operand);
            } else {
                addName(operand);
            }
        }
    }

    void addAttributes() {
        for (const auto& [key, value] : m_module.attributesOf(m_operation)) {
            if (m_isBrief && std::ranges::find(briefAttributes, key) == briefAttributes.end()) {
                continue;
            }
            add(TokenKind::Faint, fmt::format(", {}=", key));
            if (const OperationId header = calleeNamed(withoutSigil(value))) {
                add(TokenKind::Name, m_module.name(header), header);
            } else {
                add(key == "metadata" ? TokenKind::Faint : TokenKind::Literal, shortened(value));
            }
        }
    }

    OperationId calleeNamed(std::string_view name) const {
        for (const FunctionId callee : m_module.calleesOf(m_operation)) {
            const OperationId header = m_module.functions[callee].header;
            if (m_module.nameOf(header) == name) {
                return header;
            }
        }
        return {};
    }

    const Module& m_module;
    OperationId m_operation;
    const Instruction& m_instruction;
    bool m_isBrief;
    std::vector<Token> m_tokens;
};

} // namespace

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    return InstructionPrinter(*this, operation, verbosity).print();
}

std::string Module::caption(OperationId operation) const {
    if (opcode(operation) == Opcode::Header) {
        const std::uint32_t count = functions[computationOf(operation)].operations.size() - 1;
        return fmt::format("{} instruction{}", count, count == 1 ? "" : "s");
    }
    return shapes.summary(instructions[operation].shape, " · ");
}

std::string Module::partCaption(OperationId operation, std::string_view part) const {
    const PositionId position = positionAt(operation, part);
    return position ? shapes.summary(positions[position].shape, " · ") : "";
}

} // namespace fixscope::hlo
