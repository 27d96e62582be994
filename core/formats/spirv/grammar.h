#pragma once

// The shape of every SPIR-V instruction, from a table generated out of the Khronos grammar.

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace fixscope::spirv {

using Word = std::uint32_t;
using Words = std::span<const Word>;

/// Numbers that the table has and the oldest SPIRV-Headers that we build with does not.
namespace newer {
constexpr Word opTypeUntypedPointer = 4417;
constexpr Word opUntypedVariable = 4418;
constexpr Word opExtInstWithForwardRefs = 4433;
constexpr Word opConstantCompositeReplicate = 4461;
constexpr Word opCompositeConstructReplicate = 4463;
constexpr Word opAbort = 5121;
constexpr Word opPoison = 5158;
constexpr Word opTypeCooperativeMatrix = 4456;
constexpr Word maximallyReconverges = 6023;
constexpr Word quadDerivatives = 5088;
constexpr Word sourceLanguageSlang = 11;
} // namespace newer

/// The specification numbers related instructions consecutively.
constexpr bool isIn(Word word, Word first, Word last) {
    return word >= first && word <= last;
}

enum class Shape : std::uint8_t {
    Id,
    Number,
    String,
    Float,
    Literal,        ///< A number as wide as its type.
    ExtendedOpcode, ///< Picks from an imported set, and so decides the remaining operands.
    NestedOpcode,   ///< The operation inside an OpSpecConstantOp.
    Case,           ///< A Literal of the selector's type, then a label.
    IdAndNumber,
    Choice, ///< One term of a vocabulary, then that term's operands.
    Mask,   ///< Any terms of a vocabulary, then their operands from the lowest bit up.
    Unknown ///< A word that follows something beyond the table. It may or may not be an id.
};

enum class Count : std::uint8_t { One, Optional, Any };

struct OperandForm {
    Shape shape;
    Count count;
    std::uint8_t vocabulary;
};

/// An opcode or an enumerant.
struct Term {
    std::string_view name;
    Word value;
    std::uint16_t firstOperand;
    std::uint8_t operandCount;
    /// 0, 1 for a result, or 2 for a type and a result. They are not among the operands.
    std::uint8_t resultWords;

    std::span<const OperandForm> operands() const;
};

/// The core opcodes, an extended instruction set, or an enumeration.
struct Vocabulary {
    std::string_view name;
    std::uint16_t firstTerm;
    std::uint16_t termCount;

    static const Vocabulary& of(const OperandForm& form);
    /// Null if the table has none of that name. So are the terms that are not found.
    static const Vocabulary* named(std::string_view name);
    const Term* find(Word value) const;
    const Term* find(std::string_view spelling) const;
};

const Term* findOpcode(Word opcode);
const Term* findOpcode(std::string_view spelling);

/// The operands that an instruction still expects. The decoder and the assembler both follow one.
class Expectation {
public:
    void start(const Term* term);
    /// Consumes the next form. Once there are none, or the grammar is lost, it is Unknown.
    OperandForm next();
    /// Whether the instruction may end here.
    bool isSatisfied() const;
    /// Whether it may have operands that the table does not list.
    bool isOpenEnded() const { return m_isOpenEnded; }

    // What a term just met means for the rest. A term beyond the table loses the grammar.
    void choose(const Term* term);
    void chooseMask(const Vocabulary& vocabulary, Word mask);
    void chooseOpcode(const Term* term);

private:
    void push(const Term& term);

    std::vector<std::span<const OperandForm>> m_pending;
    bool m_isLenient = false;
    bool m_isOpenEnded = false;
};

} // namespace fixscope::spirv
