#pragma once

#include "core/formats/spirv/module.h"

namespace fixscope::spirv {

/// One operand of an instruction. Pairs are split, so the shape is never Case or IdAndNumber.
struct Operand {
    Shape shape = Shape::Unknown;
    Words words;
    /// For a Choice or a Mask.
    const Vocabulary* vocabulary = nullptr;
};

/// Tells which of an instruction's words are what.
class Decoder {
public:
    explicit Decoder(const Module& module) : m_module(module) {}

    /// Valid until the next call. Throws InputError if the instruction is too short.
    std::span<const Operand> decode(OperationId operation);
    /// The id of the type that an instruction's Literal operands have.
    Word literalType(const Instruction& instruction) const;

private:
    Word take(Shape shape, std::size_t count, const Vocabulary* vocabulary = nullptr);
    [[noreturn]] void failTooShort() const;

    const Module& m_module;
    Expectation m_expectation;
    std::vector<Operand> m_operands;
    OperationId m_operation;
    Words m_rest;
};

} // namespace fixscope::spirv
