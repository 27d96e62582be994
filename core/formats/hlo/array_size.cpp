#include "core/formats/hlo/array_size.h"

#include "core/formats/hlo/scanner.h"
#include "core/formats/hlo/shapes.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace fixscope::hlo {
namespace {

using Sizes = std::vector<std::uint64_t>;

std::uint64_t productOf(const Sizes& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, cappedProduct);
}

std::uint64_t divideUp(std::uint64_t amount, std::uint64_t divisor) {
    return amount / divisor + (amount % divisor == 0 ? 0 : 1);
}

/// A tile covers the last of the dimensions, which run from major to minor. Each is rounded up to
/// whole tiles, and the tile's own dimensions follow, where the next tile finds them. A `*`, read
/// as 0, merges its dimension into the next.
void applyTile(Sizes& dimensions, Sizes tile) {
    if (dimensions.size() < tile.size()) {
        dimensions.insert(dimensions.begin(), tile.size() - dimensions.size(), 1);
    }
    std::uint64_t merged = 1;
    for (std::size_t at = dimensions.size() - tile.size(); const std::uint64_t edge : tile) {
        merged = cappedProduct(merged, dimensions[at]);
        dimensions[at++] = edge == 0 ? 1 : divideUp(std::exchange(merged, 1), edge);
    }
    std::erase(tile, 0);
    dimensions.insert(dimensions.end(), tile.begin(), tile.end());
}

/// How many elements the array has room for. `layout` is such as `{1,0:T(8,128)(2,1)L(1024)}`.
std::uint64_t paddedCount(const Shape& array, std::string_view layout) {
    std::uint64_t count = array.count;
    const Sizes minorToMajor = numberList(layout.substr(0, layout.find(':')), 0);
    const auto isDimension = [&](std::uint64_t number) { return number < array.dimensions.size(); };
    const std::size_t tiles = layout.find("T(");
    if (tiles != std::string_view::npos && minorToMajor.size() == array.dimensions.size() &&
        std::ranges::all_of(minorToMajor, isDimension)) {
        Sizes dimensions;
        for (const std::uint64_t number : std::views::reverse(minorToMajor)) {
            dimensions.push_back(array.dimensions[number]);
        }
        for (std::string_view rest = layout.substr(tiles + 1); rest.starts_with('(');) {
            const std::string_view tile = rest.substr(0, rest.find(')'));
            applyTile(dimensions, numberList(tile, 0));
            rest.remove_prefix(std::min(tile.size() + 1, rest.size()));
        }
        count = std::max(count, productOf(dimensions));
    }
    const std::uint64_t alignment = std::max<std::uint64_t>(numberAfter(layout, "L("), 1);
    return cappedProduct(divideUp(count, alignment), alignment);
}

} // namespace

void measureArray(Shape& array) {
    const std::size_t open = array.text.find('[');
    const std::size_t close = array.text.find(']');
    const std::string_view type = array.text.substr(0, open);
    const std::string_view layout =
        array.text.substr(std::min(array.text.find('{', close), array.text.size()));
    array.dimensions = numberList(array.text.substr(open, close - open), 1);
    array.count = productOf(array.dimensions);
    array.memorySpace = static_cast<std::uint32_t>(numberAfter(layout, "S("));

    // A type's name gives its width. Narrow types take a byte each unless the layout packs them.
    const std::uint64_t width =
        numberAfter(type.substr(std::min(type.find_first_of("0123456789"), type.size())), "", 8);
    const std::uint64_t bits = numberAfter(layout, "E(", std::max<std::uint64_t>(width, 8));
    const auto bytesFor = [&](std::uint64_t count) {
        const std::uint64_t total = cappedProduct(count, bits);
        return total == hugeAmount ? hugeAmount : divideUp(total, 8);
    };
    array.bytes = bytesFor(array.count);
    array.paddedBytes = bytesFor(paddedCount(array, layout));
}

} // namespace fixscope::hlo
