#pragma once

#include "core/ir/folder.h"

#include <optional>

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

    bool isComparison() const { return kind >= Kind::Equal; }
};

/// The meaning of every operation of a Bril, SPIR-V or LLVM program. Any but an Unknown one has
/// the right number of operands, and all of them are integers, or else it is a Copy.
Table<OperationId, IntegerOperation> integerOperations(const Program& program);

} // namespace fixscope
