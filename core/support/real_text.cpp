#include "core/support/real_text.h"

#include <charconv>
#include <fmt/format.h>

namespace fixscope {

std::string realText(double number) {
    const std::string digits = fmt::format("{}", number);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string realText(float number) {
    // Versions of fmt differ on when a float takes an exponent, but agree on doubles.
    const std::string digits = fmt::format("{}", number);
    double sameDigits = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), sameDigits);
    return realText(sameDigits);
}

} // namespace fixscope
