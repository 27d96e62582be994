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
        return m_words.combine(left, right, {}, [](Word, Word a, Word b) { return a | b; });
    }
    Element meet(Element left, Element right) {
        return m_words.combine(left, right, {.leftAlone = false, .rightAlone = false},
                               [](Word, Word a, Word b) { return a & b; });
    }
    Element minus(Element left, Element right) {
        return m_words.combine(left, right, {.equal = false, .rightAlone = false},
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
    /// Ascending.
    std::vector<Item> items(Element set) const {
        std::vector<Item> found;
        m_words.allDifferences(set, bottom(), [&](Word position, Word bits, Word) {
            for (; bits != 0; bits &= bits - 1) {
                found.push_back(position * wordBits + static_cast<Item>(std::countr_zero(bits)));
            }
            return true;
        });
        return found;
    }
    std::size_t bytes() const { return m_words.bytes(); }

private:
    using Word = std::uint32_t;
    static constexpr Word wordBits = 32;

    SharedArrays m_words;
};

} // namespace fixscope
