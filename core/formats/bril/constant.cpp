#include "core/formats/bril/constant.h"

#include "core/support/real_text.h"

#include <cmath>
#include <fmt/format.h>
#include <limits>

namespace fixscope::bril {
namespace {

std::string characterText(std::uint64_t code) {
    if (code < ' ' || code == 0x7F) {
        const std::size_t escape = escapedCharacters.find(static_cast<char>(code));
        return escape == std::string_view::npos ? fmt::format("\\x{:02x}", code)
                                                : std::string{'\\', escapeLetters[escape]};
    }
    if (code < 0x80) {
        return {static_cast<char>(code)};
    }
    const unsigned further = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    std::string text{static_cast<char>((0xFF80U >> further) | (code >> (6 * further)))};
    for (unsigned byte = further; byte-- > 0;) {
        text += static_cast<char>(0x80U | ((code >> (6 * byte)) & 0x3FU));
    }
    return text;
}

} // namespace

Constant Constant::ofFloat(double value) {
    // No Bril program can tell one NaN from another, so they are one constant.
    const double canonical = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
    return {Type::Float, std::bit_cast<std::uint64_t>(canonical)};
}

std::optional<Constant> Constant::ofChar(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    const auto first = static_cast<unsigned char>(text.front());
    const auto ones = static_cast<unsigned>(std::countl_one(first));
    if (ones == 1 || ones > 4 || text.size() != std::max(ones, 1U)) {
        return {};
    }
    std::uint64_t code = first & (0x7FU >> ones);
    for (const char byte : text.substr(1)) {
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    return Constant{Type::Char, code};
}

std::optional<Constant> Constant::declaredAs(std::string_view declared) const {
    if (declared == "float" && type == Type::Int) {
        return ofFloat(static_cast<double>(asInt()));
    }
    if (declared == "int" && type == Type::Float && std::trunc(asFloat()) == asFloat() &&
        std::abs(asFloat()) < 0x1p63) {
        return ofInt(static_cast<std::int64_t>(asFloat()));
    }
    if (declared.starts_with("ptr<") && bits == 0) {
        return Constant{Type::Pointer, 0};
    }
    const bool fits =
        (declared != "int" || type == Type::Int) && (declared != "bool" || type == Type::Bool) &&
        (declared != "float" || type == Type::Float) && (declared != "char" || type == Type::Char);
    return fits ? std::optional(*this) : std::nullopt;
}

std::string Constant::text() const {
    switch (type) {
    case Type::Int:
        return std::to_string(asInt());
    case Type::Bool:
        return bits != 0 ? "true" : "false";
    case Type::Char:
        return '\'' + characterText(bits) + '\'';
    case Type::Pointer:
        return "nullptr";
    case Type::Float:
        break;
    }
    return realText(asFloat());
}

} // namespace fixscope::bril
