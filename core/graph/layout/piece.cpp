#include "core/graph/layout/piece.h"

#include <algorithm>

namespace fixscope {

Arrangement arrangePlainly(const Piece& piece) {
    const std::size_t count = piece.items.size();
    // Every item is put in the middle, since the items of a row are moved apart afterwards.
    Arrangement plain{std::vector<std::int32_t>(count), std::vector<std::int32_t>(count), {}};
    for (std::size_t item = 0; item < count; ++item) {
        plain.rows[item] = piece.items[item].pin == Piece::Pin::Free ? 1 : 0;
        for (const auto [from, to, length] : piece.bundles) {
            plain.rows[item] =
                std::max(plain.rows[item], to == item ? plain.rows[from] + length : 0);
        }
    }
    const std::int32_t lastRow = std::ranges::max(plain.rows) + 1;
    for (std::size_t item = 0; item < count; ++item) {
        plain.rows[item] = piece.items[item].pin == Piece::Pin::Bottom ? lastRow : plain.rows[item];
    }
    for (const Piece::Bundle& bundle : piece.bundles) {
        const auto between = plain.rows[bundle.to] - plain.rows[bundle.from] - 1;
        plain.crossings.emplace_back(static_cast<std::size_t>(between), plain.middles[bundle.from]);
    }
    return plain;
}

} // namespace fixscope
