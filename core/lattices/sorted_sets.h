#pragma once

#include "core/lattices/lattice.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace fixscope {

/// Sets of numbers ordered by inclusion, each kept once as a sorted array. It suits sets that are
/// small, or that are made in one go; a large set that grows bit by bit would be copied each time.
class SortedSets {
public:
    enum class Element : std::uint32_t { Empty };

    static constexpr Element bottom() { return Element::Empty; }
    bool lessOrEqual(Element left, Element right) const {
        return std::ranges::includes(members(right), members(left));
    }
    Element join(Element left, Element right) {
        if (left == right || left == bottom()) {
            return right;
        }
        std::vector<std::uint32_t> both;
        std::ranges::set_union(members(left), members(right), std::back_inserter(both));
        return intern(both);
    }

    /// Valid until the next set is made.
    std::span<const std::uint32_t> members(Element set) const {
        const auto number = static_cast<std::size_t>(set);
        return std::span(m_pool).subspan(m_starts[number], m_starts[number + 1] - m_starts[number]);
    }

    /// Sorts `numbers` and drops the repeats on the way.
    Element intern(std::vector<std::uint32_t>& numbers) {
        if (numbers.empty()) {
            return bottom();
        }
        std::ranges::sort(numbers);
        numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
        const std::size_t hash = std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(numbers[0])});
        for (auto [known, last] = m_byHash.equal_range(hash); known != last; ++known) {
            if (std::ranges::equal(members(known->second), numbers)) {
                return known->second;
            }
        }
        const Element set{static_cast<std::uint32_t>(m_starts.size() - 1)};
        m_pool.insert(m_pool.end(), numbers.begin(), numbers.end());
        m_starts.push_back(m_pool.size());
        m_byHash.emplace(hash, set);
        return set;
    }

private:
    std::vector<std::uint32_t> m_pool;
    std::vector<std::size_t> m_starts{0, 0};
    std::unordered_multimap<std::size_t, Element> m_byHash;
};

} // namespace fixscope
