#pragma once

#include <cstdint>

namespace fixscope::hlo {

struct Shape;

/// Sizes and counts stop growing here, so that arithmetic on them cannot overflow.
constexpr std::uint64_t hugeAmount = std::uint64_t{1} << 62U;

constexpr std::uint64_t cappedSum(std::uint64_t left, std::uint64_t right) {
    return left >= hugeAmount || right >= hugeAmount - left ? hugeAmount : left + right;
}

constexpr std::uint64_t cappedProduct(std::uint64_t left, std::uint64_t right) {
    return left != 0 && right > hugeAmount / left ? hugeAmount : left * right;
}

/// Fills in an array's dimensions, sizes and memory space from its text, which is such as
/// `bf16[8,<=128]{1,0:T(8,128)(2,1)S(1)}`.
void measureArray(Shape& array);

} // namespace fixscope::hlo
