#include "core/formats/spirv/decoder.h"

#include <algorithm>

namespace fixscope::spirv {

std::span<const Operand> Decoder::decode(OperationId operation) {
    const Instruction instruction = m_module.instruction(operation);
    m_operation = operation;
    m_rest = instruction.arguments;
    m_operands.clear();
    const Term* opcode = findOpcode(instruction.opcode);
    // An enumerant beyond the table loses the grammar, but what must follow it must still be there.
    if (opcode != nullptr && std::ranges::count(opcode->operands(), Count::One,
                                                &OperandForm::count) > std::ssize(m_rest)) {
        failTooShort();
    }
    m_expectation.start(opcode);
    while (!m_rest.empty()) {
        const OperandForm form = m_expectation.next();
        const Vocabulary& vocabulary = Vocabulary::of(form);
        switch (form.shape) {
        case Shape::String:
            take(form.shape, stringIn(m_rest).size() / sizeof(Word) + 1);
            break;
        case Shape::Literal:
            take(form.shape, m_rest.size());
            break;
        case Shape::Case: {
            const Words type = m_module.definingInstruction(literalType(instruction)).arguments;
            take(Shape::Literal, !type.empty() && type.front() == 64 ? 2 : 1);
            take(Shape::Id, 1);
            break;
        }
        case Shape::IdAndNumber:
            take(Shape::Id, 1);
            take(Shape::Number, 1);
            break;
        case Shape::Choice:
            m_expectation.choose(vocabulary.find(take(form.shape, 1, &vocabulary)));
            break;
        case Shape::Mask:
            m_expectation.chooseMask(vocabulary, take(form.shape, 1, &vocabulary));
            break;
        case Shape::ExtendedOpcode:
            take(form.shape, 1);
            m_expectation.chooseOpcode(m_module.extended(operation).term);
            break;
        case Shape::NestedOpcode:
            m_expectation.chooseOpcode(findOpcode(take(form.shape, 1)));
            break;
        default:
            take(form.shape, 1);
        }
    }
    if (!m_expectation.isSatisfied()) {
        failTooShort();
    }
    return m_operands;
}

Word Decoder::literalType(const Instruction& instruction) const {
    return instruction.opcode == spv::OpSwitch
               ? m_module.definingInstruction(instruction.arguments.front()).type
               : instruction.type;
}

Word Decoder::take(Shape shape, std::size_t count, const Vocabulary* vocabulary) {
    if (count > m_rest.size()) {
        failTooShort();
    }
    m_operands.push_back({shape, m_rest.first(count), vocabulary});
    m_rest = m_rest.subspan(count);
    return m_operands.back().words.front();
}

void Decoder::failTooShort() const {
    throw InputError(m_module.place(m_operation),
                     std::string(findOpcode(m_module.opcode(m_operation))->name) +
                         " ends before its last operand");
}

} // namespace fixscope::spirv
