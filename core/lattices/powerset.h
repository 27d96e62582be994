#pragma once

#include "core/lattices/lattice.h"
#include "core/lattices/shared_arrays.h"

#include <bit>

namespace fixscope {

/// The subsets of the numbers below some bound, ordered by inclusion. A set is a bit vector that
/// shares its structure with the others.
class Powerset {
public:
    using Element = SharedArrays::Handle;
    using Item = std::uint32_t;

    explicit Powerset(std::size_t bound = 0) : m_words(bound / wordBits + 1) {}

    static Element bottom() { return Element::Zeros; }
    Element join(Element left, Element right) {
        return m_words.combine(left, right, {.function = Join},
                               [](Word, Word a, Word b) { return a | b; });
    }
    Element meet(Element left, Element right) {
        return m_words.combine(left, right,
                               {.leftAlone = false, .rightAlone = false, .function = Meet},
                               [](Word, Word a, Word b) { return a & b; });
    }
    Element minus(Element left, Element right) {
        return m_words.combine(left, right,
                               {.equal = false, .rightAlone = false, .function = Minus},
                               [](Word, Word a, Word b) { return a & ~b; });
    }
    bool lessOrEqual(Element left, Element right) const {
        return m_words.allDifferences(left, right,
                                      [](Word, Word a, Word b) { return (a & ~b) == 0; });
    }

    /// The items may come in any order, and more than once.
    Element of(std::vector<Item> items) {
        std::ranges::sort(items);
        std::vector<SharedArrays::Entry> words;
        for (const Item item : items) {
            if (words.empty() || words.back().position != item / wordBits) {
                words.push_back({item / wordBits, 0});
            }
            words.back().number |= 1U << (item % wordBits);
        }
        return m_words.with(bottom(), words);
    }
    bool contains(Element set, Item item) const {
        return ((m_words.at(set, item / wordBits) >> (item % wordBits)) & 1U) != 0;
    }
    /// The `most` lowest items of `set` that `except` lacks, ascending.
    std::vector<Item> items(Element set, Element except = bottom(),
                            std::size_t most = SIZE_MAX) const {
        std::vector<Item> found;
        m_words.allDifferences(set, except, [&](Word position, Word present, Word excepted) {
            for (Word bits = present & ~excepted; bits != 0 && found.size() < most;
                 bits &= bits - 1) {
                found.push_back(position * wordBits + static_cast<Item>(std::countr_zero(bits)));
            }
            return found.size() < most;
        });
        return found;
    }
    std::size_t size(Element set, Element except = bottom()) const {
        std::size_t count = 0;
        m_words.allDifferences(set, except, [&](Word, Word present, Word excepted) {
            count += static_cast<std::size_t>(std::popcount(present & ~excepted));
            return true;
        });
        return count;
    }
    std::size_t bytes() const { return m_words.bytes(); }

private:
    enum Function : std::uint8_t { Join = 1, Meet, Minus };
    using Word = std::uint32_t;
    static constexpr Word wordBits = 32;

    SharedArrays m_words;
};

} // namespace fixscope
