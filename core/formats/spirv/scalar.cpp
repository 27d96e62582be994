#include "core/formats/spirv/scalar.h"

#include "core/support/real_text.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <fmt/format.h>

namespace fixscope::spirv {
namespace {

constexpr int halfFractionBits = 10;
constexpr int halfMinExponent = -14;
constexpr std::uint64_t halfInfinity = 0x7C00;

enum class Rounding : std::uint8_t { ToNearestEven, TowardZero };

std::uint64_t halfBits(long double value, Rounding rounding) {
    const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value)) {
        return sign | halfInfinity | (std::isnan(value) ? 0x200U : 0U);
    }
    const int exponent = std::max(std::ilogb(value), halfMinExponent);
    const long double scaled = std::ldexp(std::fabs(value), halfFractionBits - exponent);
    const long double significand =
        rounding == Rounding::TowardZero ? std::trunc(scaled) : std::nearbyint(scaled);
    // The leading 1 of a normal significand adds one to the exponent field, as does a carry.
    const auto field = static_cast<std::uint64_t>(exponent - halfMinExponent) << halfFractionBits;
    return sign | std::min(field + static_cast<std::uint64_t>(significand), halfInfinity);
}

double halfValue(std::uint64_t bits) {
    const auto field = static_cast<int>((bits & halfInfinity) >> halfFractionBits);
    const auto fraction = static_cast<double>(bits & 0x3FFU);
    const double special = fraction == 0 ? HUGE_VAL : std::nan("");
    const double finite = std::ldexp(field == 0 ? fraction : fraction + 1024,
                                     std::max(field, 1) - 1 + halfMinExponent - halfFractionBits);
    return std::copysign(field == 31 ? special : finite, (bits & 0x8000U) != 0 ? -1.0 : 1.0);
}

template <typename Number, typename... Format>
std::optional<Number> parseWhole(std::string_view text, Format... format) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format...);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Assembly writes infinities and NaNs as if their exponent field were an ordinary one.
std::optional<Scalar> parseHexFloat(std::string_view digits, ScalarType type) {
    const auto value = parseWhole<long double>(digits, std::chars_format::hex);
    if (!value) {
        return std::nullopt;
    }
    const int exponentBits = type.width == 16 ? 5 : type.width == 32 ? 8 : 11;
    const int topExponent = 1 << (exponentBits - 1);
    Scalar scalar = Scalar::fromReal(type, *value);
    if (std::ilogb(*value) == topExponent) {
        const long double fraction = std::ldexp(*value, -topExponent) - 1;
        scalar.bits |=
            static_cast<std::uint64_t>(std::ldexp(fraction, type.width - 1 - exponentBits));
    }
    return scalar;
}

std::optional<Scalar> parseDecimalFloat(std::string_view digits, ScalarType type) {
    // Each width is parsed as itself, since going through a wider one would round twice.
    if (type.width == 64) {
        const auto value = parseWhole<double>(digits);
        return value ? std::optional(Scalar::fromReal(type, *value)) : std::nullopt;
    }
    const auto value = parseWhole<float>(digits);
    if (!value) {
        return std::nullopt;
    }
    return type.width == 32 ? Scalar::fromReal(type, *value)
                            : Scalar{type, halfBits(*value, Rounding::TowardZero)};
}

std::string shortestText(const Scalar& scalar) {
    const double value = scalar.asReal();
    if (scalar.type.width == 64 || !std::isfinite(value)) {
        return realText(value);
    }
    if (scalar.type.width == 32) {
        return realText(static_cast<float>(value));
    }
    for (int digits = 1;; ++digits) {
        const double rounded =
            parseWhole<double>(fmt::format("{:.{}g}", value, digits)).value_or(0);
        if (Scalar::fromReal(scalar.type, rounded) == scalar) {
            return realText(rounded);
        }
    }
}

} // namespace

std::optional<ScalarType> ScalarType::declaredBy(Word opcode, Words arguments) {
    if (opcode == spv::OpTypeBool) {
        return ScalarType();
    }
    const Word width = arguments.empty() ? 0 : arguments.front();
    if (opcode == spv::OpTypeInt && arguments.size() == 2 && width >= 1 && width <= 64) {
        return ScalarType{Integer, static_cast<std::uint8_t>(width), arguments[1] != 0};
    }
    if (opcode == spv::OpTypeFloat && arguments.size() == 1 &&
        (width == 16 || width == 32 || width == 64)) {
        return ScalarType{Float, static_cast<std::uint8_t>(width)};
    }
    return std::nullopt;
}

Scalar Scalar::fromWords(ScalarType type, Words words) {
    return fromBits(type, words[0] | (words.size() > 1 ? std::uint64_t{words[1]} << 32U : 0));
}

Scalar Scalar::fromReal(ScalarType type, long double value) {
    switch (type.width) {
    case 16:
        return {type, halfBits(value, Rounding::ToNearestEven)};
    case 32:
        return {type, std::bit_cast<std::uint32_t>(static_cast<float>(value))};
    default:
        return {type, std::bit_cast<std::uint64_t>(static_cast<double>(value))};
    }
}

std::optional<Scalar> Scalar::parse(std::string_view text, ScalarType type) {
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+') ? 1 : 0);
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(isHex ? 2 : 0);
    if (text.starts_with('-')) {
        return std::nullopt;
    }
    if (type.kind == ScalarType::Float) {
        auto scalar = isHex ? parseHexFloat(text, type) : parseDecimalFloat(text, type);
        if (scalar && isNegative) {
            scalar->bits |= type.signBit();
        }
        return scalar;
    }
    const int base = isHex ? 16 : text.starts_with('0') ? 8 : 10;
    const auto magnitude = parseWhole<std::uint64_t>(text, base);
    if (!magnitude || *magnitude > (isNegative ? type.signBit() : type.allOnes())) {
        return std::nullopt;
    }
    return fromBits(type, isNegative ? 0 - *magnitude : *magnitude);
}

void Scalar::appendTo(std::vector<Word>& words) const {
    const std::uint64_t extended = type.isSigned ? static_cast<std::uint64_t>(asSigned()) : bits;
    words.push_back(static_cast<Word>(extended));
    if (type.width > 32) {
        words.push_back(static_cast<Word>(extended >> 32U));
    }
}

double Scalar::asReal() const {
    switch (type.width) {
    case 16:
        return halfValue(bits);
    case 32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    default:
        return std::bit_cast<double>(bits);
    }
}

bool Scalar::isDenormal() const {
    const int fractionBits = type.width == 16 ? halfFractionBits : type.width == 32 ? 23 : 52;
    const std::uint64_t magnitude = bits & ~type.signBit();
    return type.kind == ScalarType::Float && magnitude != 0 && magnitude >> fractionBits == 0;
}

std::string Scalar::text() const {
    if (type.kind == ScalarType::Boolean) {
        return bits != 0 ? "true" : "false";
    }
    if (type.kind == ScalarType::Integer) {
        return type.isSigned ? std::to_string(asSigned()) : std::to_string(bits);
    }
    return shortestText(*this);
}

} // namespace fixscope::spirv
