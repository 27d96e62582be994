#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace fixscope::bril {

/// A value that a Bril program can write down or compute.
struct Constant {
    enum class Type : std::uint8_t { Int, Bool, Float, Char, Pointer };

    Type type = Type::Int;
    std::uint64_t bits = 0;

    static Constant ofInt(std::int64_t value) {
        return {Type::Int, static_cast<std::uint64_t>(value)};
    }
    static Constant ofBool(bool value) { return {Type::Bool, value ? 1U : 0U}; }
    static Constant ofFloat(double value);
    /// None unless `text` is one character of UTF-8.
    static std::optional<Constant> ofChar(std::string_view text);

    std::int64_t asInt() const { return static_cast<std::int64_t>(bits); }
    double asFloat() const { return std::bit_cast<double>(bits); }
    /// The same literal as a value of the type that a program declares for it, if it can be one.
    std::optional<Constant> declaredAs(std::string_view declared) const;
    std::string text() const;
    auto operator<=>(const Constant&) const = default;
};

/// The letters that may follow a backslash in a character literal, and what they stand for.
constexpr std::string_view escapeLetters = "0abtnvfr";
constexpr std::string_view escapedCharacters{"\0\a\b\t\n\v\f\r", 8};

} // namespace fixscope::bril
