#pragma once

#include "core/formats/spirv/grammar.h"

#include <optional>
#include <string>

namespace fixscope::spirv {

struct ScalarType {
    enum Kind : std::uint8_t { Boolean, Integer, Float };

    Kind kind = Boolean;
    std::uint8_t width = 1;
    bool isSigned = false;

    /// None for what is not a scalar type, and for floats other than IEEE 754's 16, 32 and 64.
    static std::optional<ScalarType> declaredBy(Word opcode, Words arguments);
    std::uint64_t allOnes() const { return ~std::uint64_t{0} >> (64U - width); }
    std::uint64_t signBit() const { return std::uint64_t{1} << (width - 1U); }
    bool operator==(const ScalarType&) const = default;
};

/// A boolean, an integer or a float, held as the bits that it has in its own width.
struct Scalar {
    ScalarType type;
    std::uint64_t bits = 0;

    /// Drops the bits that do not fit.
    static Scalar fromBits(ScalarType type, std::uint64_t bits) {
        return {type, bits & type.allOnes()};
    }
    static Scalar fromWords(ScalarType type, Words words);
    static Scalar fromBoolean(bool value) { return {{}, value ? 1U : 0U}; }
    /// Rounds once, to nearest even. A long double holds any 64-bit integer exactly.
    static Scalar fromReal(ScalarType type, long double value);
    /// Reads a literal of assembly text as spirv-as does. None if it is malformed or too large.
    static std::optional<Scalar> parse(std::string_view text, ScalarType type);

    std::int64_t asSigned() const {
        return static_cast<std::int64_t>((bits ^ type.signBit()) - type.signBit());
    }
    /// Adds the words of its literal.
    void appendTo(std::vector<Word>& words) const;
    double asReal() const;
    bool isDenormal() const;
    /// A float has the fewest digits that tell it from its neighbours, and a point or an exponent.
    std::string text() const;
    bool operator==(const Scalar&) const = default;
};

} // namespace fixscope::spirv
