#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fixscope {

enum class Unit : std::uint8_t { Count, Bytes, Flops };

/// For the eye: "1,024", "6.50 GiB", "1.20 TFLOP".
std::string amountText(std::uint64_t amount, Unit unit = Unit::Count);
/// "1 block", "1,024 blocks". Give `plural` where it is not the noun with an s.
std::string countOf(std::uint64_t count, std::string_view noun, std::string_view plural = {});

} // namespace fixscope
