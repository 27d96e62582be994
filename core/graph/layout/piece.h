#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace fixscope {

/// The children of one region and the arcs among them, as numbers alone. It has no cycles.
struct Piece {
    /// An item may be held in a row of its own at the top or the bottom, as a port is.
    enum class Pin : std::int32_t { Free, Top, Bottom };

    struct Item {
        std::int32_t width = 0;
        Pin pin = Pin::Free;
        auto operator<=>(const Item&) const = default;
    };
    /// Between free items it leads from an earlier one to a later one.
    struct Bundle {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        /// The fewest rows that it must descend.
        std::int32_t length = 1;
        auto operator<=>(const Bundle&) const = default;
    };

    std::vector<Item> items;
    std::vector<Bundle> bundles;

    auto operator<=>(const Piece&) const = default;
};

/// The row of each item of a piece, and where its middle is. Items may still overlap.
struct Arrangement {
    std::vector<std::int32_t> rows;
    std::vector<std::int32_t> middles;
    /// For each bundle, where it crosses each of the rows between its ends.
    std::vector<std::vector<std::int32_t>> crossings;
};

/// A plain layered placement, for a piece on which Graphviz fails.
Arrangement arrangePlainly(const Piece& piece);

} // namespace fixscope
