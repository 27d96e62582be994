// A Module's text.

#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/names.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::spirv {
namespace {

constexpr std::size_t briefOperands = 8;
constexpr std::size_t briefString = 48;
constexpr std::size_t fullString = 400;
constexpr std::size_t briefCases = 3;

std::string termText(const Term* term, Word value) {
    return term == nullptr ? std::to_string(value) : std::string(term->name);
}

std::string maskText(const Vocabulary& vocabulary, Word mask) {
    std::string text;
    for (Word bit = 1; bit != 0; bit <<= 1U) {
        if ((mask & bit) != 0) {
            text += (text.empty() ? "" : "|") + termText(vocabulary.find(bit), bit);
        }
    }
    return mask == 0 ? termText(vocabulary.find(0), 0) : text;
}

std::string literalText(const Module& module, Word type, Words words) {
    const Instruction declaration = module.definingInstruction(type);
    const auto scalar = ScalarType::declaredBy(declaration.opcode, declaration.arguments);
    return scalar ? Scalar::fromWords(*scalar, words).text() : fmt::format("{:#x}", words.front());
}

/// What the text said where it was newer than the table, or else nothing.
std::string typedText(const Module& module, const Word& word) {
    const auto& unknown = module.spelling().unknownWords;
    const auto found = unknown.find(static_cast<Word>(&word - module.words().data()));
    return found == unknown.end() ? std::string() : oneLine(found->second, briefString);
}

class Printer {
public:
    Printer(const Module& module, OperationId operation, Verbosity verbosity)
        : m_module(module), m_operation(operation), m_instruction(module.instruction(operation)),
          m_decoder(module), m_isBrief(verbosity == Verbosity::Brief) {}

    std::vector<Token> print() && {
        if (m_instruction.result != 0) {
            add(TokenKind::Name,
                m_isBrief ? m_module.names().identifier(m_operation) : m_module.id(m_operation),
                m_operation);
            if (m_isBrief && m_instruction.opcode == spv::OpLabel) {
                add(TokenKind::Faint, ":");
                return std::move(m_tokens);
            }
            add(TokenKind::Faint, " = ");
        }
        const Term* term = findOpcode(m_instruction.opcode);
        add(TokenKind::Opcode, m_isBrief || term == nullptr ? m_module.mnemonic(m_operation)
                                                            : std::string(term->name));
        if (!m_isBrief && m_instruction.type != 0) {
            add(TokenKind::Plain, " ");
            addId(m_instruction.type, TokenKind::Faint);
        }
        addOperands();
        return std::move(m_tokens);
    }

private:
    void addOperands() {
        const auto decoded = m_decoder.decode(m_operation);
        std::vector<Operand> shown;
        for (std::size_t position = 0; position < decoded.size(); ++position) {
            if (!m_isBrief || !isImplied(decoded, position)) {
                shown.push_back(decoded[position]);
            }
        }
        for (std::size_t count = 0; const Operand& operand : shown) {
            const bool isList = m_isBrief && count > 0 && m_instruction.opcode == spv::OpPhi;
            add(TokenKind::Faint, isList ? ", " : " ");
            if (m_isBrief && count == briefOperands) {
                add(TokenKind::Faint, fmt::format("… {} more", shown.size() - count));
                break;
            }
            addOperand(operand);
            ++count;
        }
    }

    /// Whether the mnemonic or the graph already says it, or it says nothing.
    bool isImplied(std::span<const Operand> operands, std::size_t position) const {
        const bool isExtended = operands.size() >= 2 && operands[1].shape == Shape::ExtendedOpcode;
        return (isExtended && position < 2) ||
               (m_instruction.opcode == spv::OpPhi && position % 2 == 1) ||
               m_instruction.opcode == spv::OpFunction ||
               (operands[position].shape == Shape::Mask && operands[position].words[0] == 0);
    }

    void addOperand(const Operand& operand) {
        const Word word = operand.words.front();
        if (std::string typed = typedText(m_module, operand.words.front()); !typed.empty()) {
            return add(TokenKind::Faint, std::move(typed));
        }
        switch (operand.shape) {
        case Shape::Id:
            return addId(word, TokenKind::Name);
        case Shape::String:
            return add(
                TokenKind::Literal,
                '"' + oneLine(stringIn(operand.words), m_isBrief ? briefString : fullString) + '"');
        case Shape::Float:
            return add(TokenKind::Literal, Scalar{{ScalarType::Float, 32}, word}.text());
        case Shape::Literal:
            return add(TokenKind::Literal,
                       literalText(m_module, m_decoder.literalType(m_instruction), operand.words));
        case Shape::Choice:
            return add(TokenKind::Faint, termText(operand.vocabulary->find(word), word));
        case Shape::Mask:
            return add(TokenKind::Faint, maskText(*operand.vocabulary, word));
        case Shape::ExtendedOpcode:
            return add(TokenKind::Opcode, termText(m_module.extended(m_operation).term, word));
        case Shape::NestedOpcode: {
            const Term* nested = findOpcode(word);
            return add(TokenKind::Opcode, termText(nested, word).substr(nested == nullptr ? 0 : 2));
        }
        case Shape::Unknown:
            if (m_module.definition(word)) {
                return addId(word, TokenKind::Name);
            }
            [[fallthrough]];
        default:
            return add(TokenKind::Literal, std::to_string(word));
        }
    }

    void addId(Word id, TokenKind kind) {
        const OperationId target = m_module.definition(id);
        if (!target || !m_isBrief) {
            return add(kind, m_module.idText(id), target);
        }
        const OperationKind targetKind = m_module.operations[target].kind;
        if (targetKind == OperationKind::Constant) {
            kind = TokenKind::Literal;
        } else if (targetKind == OperationKind::Label && m_instruction.opcode != spv::OpBranch) {
            kind = TokenKind::Faint;
        }
        add(kind, m_module.name(target), target);
    }

    void add(TokenKind kind, std::string text, OperationId target = {}) {
        m_tokens.push_back({kind, std::move(text), target});
    }

    const Module& m_module;
    OperationId m_operation;
    Instruction m_instruction;
    Decoder m_decoder;
    bool m_isBrief;
    std::vector<Token> m_tokens;
};

} // namespace

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    return Printer(*this, operation, verbosity).print();
}

std::string Module::mnemonic(OperationId operation) const {
    const Term* term = findOpcode(opcode(operation));
    if (term == nullptr) {
        const std::string typed = typedText(*this, m_words[offset(operation)]);
        return typed.empty() ? fmt::format("Opcode{}", opcode(operation)) : typed.substr(2);
    }
    const Extended inner = extended(operation);
    if (inner.set.empty() || inner.term != nullptr) {
        return std::string(inner.set.empty() ? term->name.substr(2) : inner.term->name);
    }
    const Word& number = instruction(operation).arguments[1];
    const std::string typed = typedText(*this, number);
    return typed.empty() ? fmt::format("{}#{}", oneLine(inner.set, briefString), number) : typed;
}

std::string Module::edgeLabel(EdgeId edge) const {
    const OperationId branch = terminator(edges[edge].from);
    const Instruction choice = instruction(branch);
    const Word target = instruction(label(edges[edge].to)).result;
    if (choice.opcode == spv::OpBranchConditional && choice.arguments[1] != choice.arguments[2]) {
        return choice.arguments[1] == target ? "true" : "false";
    }
    if (choice.opcode != spv::OpSwitch) {
        return {};
    }
    if (choice.arguments[1] == target) {
        return "default";
    }
    Decoder decoder(*this);
    const auto cases = decoder.decode(branch).subspan(2);
    std::string text = "case";
    for (std::size_t pair = 0, count = 0; pair < cases.size(); pair += 2) {
        if (cases[pair + 1].words.front() == target) {
            if (count == briefCases) {
                return text + ", …";
            }
            text += (count++ == 0 ? " " : ", ") +
                    literalText(*this, decoder.literalType(choice), cases[pair].words);
        }
    }
    return text;
}

} // namespace fixscope::spirv
