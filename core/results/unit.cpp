#include "core/results/unit.h"

#include <array>
#include <fmt/format.h>

namespace fixscope {

std::string amountText(std::uint64_t amount, Unit unit) {
    if (unit == Unit::Count) {
        std::string digits = std::to_string(amount);
        for (std::size_t end = digits.size(); end > 3; end -= 3) {
            digits.insert(end - 3, 1, ',');
        }
        return digits;
    }
    constexpr std::array bytes{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    constexpr std::array flops{"FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP", "EFLOP"};
    const double base = unit == Unit::Bytes ? 1024 : 1000;
    auto scaled = static_cast<double>(amount);
    std::size_t power = 0;
    for (; scaled >= base; ++power) {
        scaled /= base;
    }
    const int decimals = power == 0 || scaled >= 100 ? 0 : scaled >= 10 ? 1 : 2;
    return fmt::format("{:.{}f} {}", scaled, decimals,
                       (unit == Unit::Bytes ? bytes : flops)[power]);
}

std::string countOf(std::uint64_t count, std::string_view noun, std::string_view plural) {
    if (count != 1 && !plural.empty()) {
        return fmt::format("{} {}", amountText(count), plural);
    }
    return fmt::format("{} {}{}", amountText(count), noun, count == 1 ? "" : "s");
}

} // namespace fixscope
