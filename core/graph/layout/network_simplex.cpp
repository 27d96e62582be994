// The dual of the problem is a circulation of least cost, in which each wish is an arc whose
// capacity is its weight. The network simplex method finds that, and its potentials are the values.

#include "core/graph/layout/network_simplex.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fixscope {
namespace {

class NetworkSimplex {
public:
    /// At first every variable hangs from one extra root, by an arc that never carries flow.
    NetworkSimplex(std::uint32_t count, std::span<const Separation> wishes)
        : m_arcs(wishes.begin(), wishes.end()), m_wishCount(wishes.size()),
          m_flows(wishes.size() + count), m_values(count + 1), m_tree(count + 1) {
        for (std::uint32_t variable = 0; variable < count; ++variable) {
            m_arcs.push_back({variable, count});
            attach(variable, count, m_arcs.size() - 1);
            m_tree[variable].depth = 1;
        }
    }

    std::vector<std::int32_t> solve() && {
        for (std::size_t arc = enteringArc(); arc < m_wishCount; arc = enteringArc()) {
            pivot(arc);
        }
        m_values.pop_back();
        return std::move(m_values);
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// A variable's place in the spanning tree of the arcs that are met exactly.
    struct TreeNode {
        std::uint32_t parent = none;
        std::uint32_t firstChild = none;
        std::uint32_t previous = none;
        std::uint32_t next = none;
        std::uint32_t depth = 0;
        std::size_t arc = 0;
    };

    std::int32_t slack(std::size_t arc) const {
        return m_values[m_arcs[arc].high] - m_values[m_arcs[arc].low] - m_arcs[arc].gap;
    }

    /// Searches a block of arcs at a time for the one whose flow suits its slack least.
    std::size_t enteringArc() {
        const auto block = static_cast<std::size_t>(std::sqrt(m_wishCount)) + 1;
        std::size_t best = m_wishCount;
        std::int32_t worst = 0;
        for (std::size_t seen = 0; seen < m_wishCount && (worst == 0 || seen < block); ++seen) {
            m_cursor = m_cursor + 1 == m_wishCount ? 0 : m_cursor + 1;
            const std::int32_t error = m_flows[m_cursor] == 0 ? -slack(m_cursor) : slack(m_cursor);
            if (error > worst) {
                worst = error;
                best = m_cursor;
            }
        }
        return best;
    }

    bool followsArc(std::uint32_t variable, bool isUpward) const {
        return (m_arcs[m_tree[variable].arc].low == variable) == isUpward;
    }

    /// How much more can flow between a variable and its parent.
    std::int64_t spareCapacity(std::uint32_t variable, bool isUpward) const {
        const std::size_t arc = m_tree[variable].arc;
        return followsArc(variable, isUpward) ? m_arcs[arc].weight - m_flows[arc] : m_flows[arc];
    }

    /// Sends as much as possible round the cycle that an arc closes. Of the arcs that limit it, the
    /// last from the top of the cycle leaves the tree, a rule under which the method cannot loop.
    void pivot(std::size_t arc) {
        const bool isForward = m_flows[arc] == 0;
        const std::uint32_t from = isForward ? m_arcs[arc].low : m_arcs[arc].high;
        const std::uint32_t to = isForward ? m_arcs[arc].high : m_arcs[arc].low;
        std::uint32_t apex = from;
        for (std::uint32_t other = to; apex != other;) {
            std::uint32_t& deeper = m_tree[apex].depth >= m_tree[other].depth ? apex : other;
            deeper = m_tree[deeper].parent;
        }
        std::int64_t amount = m_arcs[arc].weight;
        std::uint32_t leaving = none;
        bool leavesAboveTo = false;
        for (const bool isUpward : {false, true}) {
            for (std::uint32_t at = isUpward ? to : from; at != apex; at = m_tree[at].parent) {
                const std::int64_t spare = spareCapacity(at, isUpward);
                if (spare < amount || (isUpward && spare == amount)) {
                    amount = spare;
                    leaving = at;
                    leavesAboveTo = isUpward;
                }
            }
        }
        m_flows[arc] += isForward ? amount : -amount;
        for (const bool isUpward : {false, true}) {
            for (std::uint32_t at = isUpward ? to : from; amount > 0 && at != apex;
                 at = m_tree[at].parent) {
                m_flows[m_tree[at].arc] += followsArc(at, isUpward) ? amount : -amount;
            }
        }
        if (leaving != none) {
            rehang(leavesAboveTo ? to : from, leaving, arc);
        }
    }

    /// Cuts off the subtree of `oldTop` and hangs it from `arc` by its member `newTop`.
    void rehang(std::uint32_t newTop, std::uint32_t oldTop, std::size_t arc) {
        const bool isLow = m_arcs[arc].low == newTop;
        const std::int32_t shift = isLow ? slack(arc) : -slack(arc);
        std::uint32_t parent = isLow ? m_arcs[arc].high : m_arcs[arc].low;
        for (std::uint32_t at = newTop; parent != oldTop;) {
            const TreeNode old = m_tree[at];
            (old.previous == none ? m_tree[old.parent].firstChild : m_tree[old.previous].next) =
                old.next;
            if (old.next != none) {
                m_tree[old.next].previous = old.previous;
            }
            attach(at, parent, std::exchange(arc, old.arc));
            parent = std::exchange(at, old.parent);
        }
        for (m_pending.assign(1, newTop); !m_pending.empty();) {
            TreeNode& node = m_tree[m_pending.back()];
            m_values[m_pending.back()] += shift;
            m_pending.pop_back();
            node.depth = m_tree[node.parent].depth + 1;
            for (std::uint32_t child = node.firstChild; child != none; child = m_tree[child].next) {
                m_pending.push_back(child);
            }
        }
    }

    void attach(std::uint32_t variable, std::uint32_t parent, std::size_t arc) {
        TreeNode& node = m_tree[variable];
        node.parent = parent;
        node.arc = arc;
        node.previous = none;
        node.next = std::exchange(m_tree[parent].firstChild, variable);
        if (node.next != none) {
            m_tree[node.next].previous = variable;
        }
    }

    std::vector<Separation> m_arcs;
    std::size_t m_wishCount;
    std::vector<std::int64_t> m_flows;
    std::vector<std::int32_t> m_values;
    std::vector<TreeNode> m_tree;
    std::vector<std::uint32_t> m_pending;
    std::size_t m_cursor = 0;
};

} // namespace

std::vector<std::int32_t> cheapestValues(std::uint32_t count, std::span<const Separation> wishes) {
    return NetworkSimplex(count, wishes).solve();
}

} // namespace fixscope
