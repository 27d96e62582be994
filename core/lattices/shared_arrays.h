#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace fixscope {

/// Immutable arrays of numbers, all of one length and mostly zeros, that share what they have in
/// common. Each is a tree with eight branches to a node, and equal nodes are stored once. So equal
/// arrays have equal handles, an array that differs from another in one place costs one path, and
/// work on two arrays skips all that they share. That is how a trace can keep every set of a run.
///
/// The functions recurse on the height of the tree, which is at most eleven.
class SharedArrays {
public:
    enum class Handle : std::uint32_t { Zeros };

    struct Entry {
        std::uint32_t position = 0;
        std::uint32_t number = 0;
    };

    /// What combine() gives where it need not ask: the number that is there, or else zero.
    struct Keeps {
        bool equal = true;
        bool leftAlone = true;
        bool rightAlone = true;
        /// A number of its own for a function that pays no heed to positions, or else 0. Its
        /// results on large branches are remembered, so that work on two arrays also skips all that
        /// they share with two that were combined before.
        std::uint8_t function = 0;
    };

    explicit SharedArrays(std::size_t length = 0);

    std::uint32_t at(Handle array, std::uint32_t position) const;
    /// `entries` ascend by position.
    Handle with(Handle array, std::span<const Entry> entries) {
        return Handle{withBelow(static_cast<std::uint32_t>(array), m_topShift, entries)};
    }
    /// Calls `both(position, left, right)` for each two numbers that differ and are not zero.
    template <typename Both>
    Handle combine(Handle left, Handle right, Keeps keeps, Both both) {
        return Handle{combineBelow(static_cast<std::uint32_t>(left),
                                   static_cast<std::uint32_t>(right), m_topShift, 0, keeps, both)};
    }
    /// Whether `test(position, left, right)` holds wherever `left` is neither zero nor equal to
    /// `right`. It is called in ascending order.
    template <typename Test>
    bool allDifferences(Handle left, Handle right, Test test) const {
        return testBelow(static_cast<std::uint32_t>(left), static_cast<std::uint32_t>(right),
                         m_topShift, 0, test);
    }
    std::size_t bytes() const { return m_nodes.size() * sizeof(Node) + m_buckets.size() * 4; }

private:
    static constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15U;
    static constexpr int levelBits = 3;
    static constexpr std::uint32_t branches = 1U << unsigned{levelBits};
    /// Numbers at the lowest level, and other nodes above it. Node 0 is all zeros.
    using Node = std::array<std::uint32_t, branches>;

    struct Question {
        std::uint32_t left = 0;
        std::uint32_t right = 0;
        std::uint8_t shift = 0;
        std::uint8_t function = 0;

        bool operator==(const Question&) const = default;
    };
    struct Memo {
        Question question;
        std::uint32_t answer = 0;
    };

    // `shift` is that of the position's digit at this level. It is negative for a number itself.

    std::uint32_t withBelow(std::uint32_t node, int shift, std::span<const Entry> entries);

    template <typename Both> // NOLINTNEXTLINE(misc-no-recursion)
    std::uint32_t combineBelow(std::uint32_t left, std::uint32_t right, int shift,
                               std::uint32_t first, Keeps keeps, Both& both) {
        if (left == right) {
            return keeps.equal ? left : 0;
        }
        if (left == 0 || right == 0) {
            return (left == 0 ? keeps.rightAlone : keeps.leftAlone) ? left + right : 0;
        }
        if (shift < 0) {
            return both(first, left, right);
        }
        const bool isRemembered = keeps.function != 0 && shift > 0;
        const Question question{left, right, static_cast<std::uint8_t>(shift), keeps.function};
        if (isRemembered && memoFor(question).question == question) {
            return memoFor(question).answer;
        }
        Node node;
        for (std::uint32_t branch = 0; branch < branches; ++branch) {
            node[branch] = combineBelow(m_nodes[left][branch], m_nodes[right][branch],
                                        shift - levelBits, first + (branch << shift), keeps, both);
        }
        const std::uint32_t answer = node == m_nodes[left]    ? left
                                     : node == m_nodes[right] ? right
                                                              : intern(node);
        if (isRemembered) {
            memoFor(question) = {question, answer};
        }
        return answer;
    }

    template <typename Test> // NOLINTNEXTLINE(misc-no-recursion)
    bool testBelow(std::uint32_t left, std::uint32_t right, int shift, std::uint32_t first,
                   Test& test) const {
        if (left == 0 || left == right) {
            return true;
        }
        if (shift < 0) {
            return test(first, left, right);
        }
        for (std::uint32_t branch = 0; branch < branches; ++branch) {
            if (!testBelow(m_nodes[left][branch], m_nodes[right][branch], shift - levelBits,
                           first + (branch << shift), test)) {
                return false;
            }
        }
        return true;
    }

    std::uint32_t intern(const Node& node);
    std::uint32_t& bucketFor(const Node& node);
    Memo& memoFor(const Question& question) {
        const std::uint64_t operands = std::uint64_t{question.left} << 32U | question.right;
        return m_memos[((operands + question.function) * goldenRatio >> 32U) &
                       (m_memos.size() - 1)];
    }

    int m_topShift = 0;
    std::vector<Node> m_nodes{Node{}};
    /// A hash table of nodes, with open addressing. 0 marks a free bucket.
    std::vector<std::uint32_t> m_buckets;
    /// A later answer pushes an earlier one out, as in a package for decision diagrams.
    std::vector<Memo> m_memos;
};

} // namespace fixscope
