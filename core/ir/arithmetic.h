#pragma once

#include "core/ir/variables.h"

#include <limits>
#include <optional>
#include <variant>

namespace fixscope {

/// What an operation does to integers and booleans, in terms that every format shares. Arithmetic
/// wraps, and values are read as signed.
struct IntegerOperation {
    enum class Kind : std::uint8_t {
        Unknown, ///< It may give any value of its width.
        Literal,
        Copy,
        Resize, ///< Extends by the sign, or truncates.
        ZeroExtend,
        Select,
        Counter, ///< Counts up from its first operand, by its third, and stays below its second.
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder, ///< With the sign of the dividend.
        Negate,
        And,
        Or,
        Xor,
        Not,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
    };

    Kind kind = Kind::Unknown;
    /// Of the result: 1 for a boolean, and 0 for what is not an integer of up to 64 bits.
    std::uint8_t width = 0;
    /// It reads its operands as unsigned.
    bool isUnsigned = false;
    std::int64_t literal = 0;
    /// The program promises that the result fits, as with LLVM's `nsw`.
    bool neverWraps = false;
    /// The bounds that the program promises for a result of kind Unknown, as with LLVM's `!range`.
    std::int64_t least = std::numeric_limits<std::int64_t>::min();
    std::int64_t greatest = std::numeric_limits<std::int64_t>::max();

    bool isComparison() const { return kind >= Kind::Equal; }
};

/// Implemented by the Programs that can say what their operations compute.
class Arithmetic {
public:
    /// The first alternative stands for a literal of any other type.
    using Literal = std::variant<std::nullptr_t, bool, std::int64_t, double>;

    /// It is asked of operations that have a result, and need not check their operands.
    virtual IntegerOperation integerOperation(OperationId operation) const = 0;
    /// Whether an Ordinary operation's result depends on its operands alone, so that computing it
    /// again is a waste. Copies are not worth counting.
    virtual bool isComputation(OperationId operation) const = 0;
    /// The value of an instruction that only writes out a literal, such as Bril's `const`.
    virtual std::optional<Literal> writtenLiteral(OperationId /*operation*/) const { return {}; }

protected:
    ~Arithmetic() = default;
};

/// The meaning of every operation. Unless its kind is Unknown or Copy, an operation has the right
/// number of operands, and all of them are integers.
Table<OperationId, IntegerOperation> integerOperations(const Program& program);

/// Whether an instruction is a computation with operands and a result.
bool isExpression(const Program& program, OperationId instruction);
/// Such as `add(a,b)`, with no spaces. With ids, two instructions have the same text exactly when
/// they are written the same.
std::string expressionText(const Program& program, OperationId instruction, Naming naming);

} // namespace fixscope
