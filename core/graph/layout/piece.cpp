#include "core/graph/layout/piece.h"

#include <algorithm>

namespace fixscope {

Arrangement arrangePlainly(const Piece& piece) {
    const std::size_t count = piece.items.size();
    Arrangement plain{std::vector<std::int32_t>(count), std::vector<std::int32_t>(count), {}};
    std::int32_t lastRow = 0;
    for (const Piece::Pin pin : {Piece::Pin::Free, Piece::Pin::Bottom}) {
        const std::int32_t firstRow = lastRow + 1;
        for (std::size_t item = 0; item < count; ++item) {
            if (piece.items[item].pin != pin) {
                continue;
            }
            plain.rows[item] = firstRow;
            for (const Piece::Bundle& bundle : piece.bundles) {
                if (bundle.to == item) {
                    plain.rows[item] =
                        std::max(plain.rows[item], plain.rows[bundle.from] + bundle.length);
                }
            }
            lastRow = std::max(lastRow, plain.rows[item]);
        }
        // Each row is centred.
        for (std::int32_t row = firstRow; row <= lastRow; ++row) {
            std::vector<std::size_t> members;
            std::int32_t left = 0;
            for (std::size_t item = 0; item < count; ++item) {
                if (plain.rows[item] == row) {
                    members.push_back(item);
                    left -= piece.items[item].width / 2;
                }
            }
            for (const std::size_t item : members) {
                plain.middles[item] = left + piece.items[item].width / 2;
                left += piece.items[item].width;
            }
        }
    }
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
