#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fixscope {

/// The wish that variable `high` is at least `gap` more than variable `low`. Each unit by which it
/// falls short costs `weight`, which must be positive.
struct Separation {
    /// This weight is more than all the others together, so the wish is a constraint.
    static constexpr std::int64_t required = std::int64_t{1} << 40;

    std::uint32_t low = 0;
    std::uint32_t high = 0;
    std::int32_t gap = 0;
    std::int64_t weight = required;
};

/// The values of `count` variables that cost least. Both the rows and the x positions of a drawing
/// are such a problem (Gansner, Koutsofios, North and Vo, 1993).
std::vector<std::int32_t> cheapestValues(std::uint32_t count, std::span<const Separation> wishes);

} // namespace fixscope
