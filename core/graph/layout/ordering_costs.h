#pragma once

#include "core/graph/layout/layered_graph.h"

namespace fixscope {

/// Tells how the crossings and the lengths of hops would change with the order of a frame's
/// children.
class OrderingCosts {
public:
    /// One end of a hop that leaves an item. `side` is twice the row above its gap, plus one for a
    /// lower end.
    struct End {
        std::int32_t side = 0;
        ItemId own;
        ItemId other;
        bool leadsBack = false;
        /// While the item's frame is sifted, this is the child that holds `other`, if any does.
        ItemId sibling = {};
    };
    using Ends = std::span<const End>;

    explicit OrderingCosts(LayeredGraph& graph);

    Ends endsOf(ItemId item) const { return m_ends[item]; }
    /// The keys number all items in preorder, so they tell which of any two is further left.
    const Table<ItemId, std::uint32_t>& keys() const { return m_keys; }
    bool isInside(ItemId item, ItemId frame) const {
        return m_keys[item] - m_keys[frame] - 1 < m_sizes[frame] - 1;
    }
    /// Brings the keys inside a frame up to date. With `mirrors`, it first reverses all their
    /// orders.
    void renumber(ItemId top, bool mirrors = false);
    std::int64_t costOfMirroring(ItemId frame) const;

    /// The functions below are about the children of the frame that this was last called for.
    void startSifting(ItemId frame);
    std::int64_t placeOfChild(ItemId child) const { return m_keys[child] + m_moved[child]; }
    /// The change in cost when `mover` passes `other` to the right.
    std::int64_t costOfStep(ItemId mover, ItemId other) const;
    void noteSwap(ItemId left, ItemId right) {
        m_moved[left] += m_sizes[right];
        m_moved[right] -= m_sizes[left];
    }
    /// How many ends have been looked at.
    std::size_t work() const { return m_work; }

private:
    std::int64_t placeOf(const End& end) const;
    std::int64_t costOfPassing(ItemId mover, ItemId passed, std::int64_t place) const;
    std::int64_t costOfSwap(ItemId left, ItemId right, std::int64_t place) const;

    LayeredGraph& m_graph;
    /// The ends of the hops that leave each item, from the top down.
    Table<ItemId, std::vector<End>> m_ends;
    /// The mean cost of crossing all the wires and passing all the boxes inside each item.
    Table<ItemId, std::int64_t> m_density;
    Table<ItemId, std::uint32_t> m_keys;
    Table<ItemId, std::uint32_t> m_sizes;
    /// How far each child's key would have moved, had it been renumbered during the sifting.
    Table<ItemId, std::int64_t> m_moved{m_graph.items.size()};
    mutable std::size_t m_work = 0;
};

} // namespace fixscope
