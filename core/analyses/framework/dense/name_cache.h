#pragma once

#include "core/ir/variables.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace fixscope::dense {

/// The names of the numbered things that facts are made of. Each is made when it is first shown.
class NameCache {
public:
    using Named = std::pair<std::string_view, std::uint32_t>;

    explicit NameCache(std::size_t bound) : m_bound(bound) {}

    /// The first `most` of `numbers` in the byte order of their names, which `make` supplies.
    template <typename Make>
    std::vector<Named> sorted(std::span<const std::uint32_t> numbers, Naming naming,
                              std::size_t most, Make make) {
        const std::scoped_lock lock(m_mutex);
        std::vector<std::string>& known = m_names[static_cast<std::size_t>(naming)];
        known.resize(m_bound);
        std::vector<Named> all;
        all.reserve(numbers.size());
        for (const std::uint32_t number : numbers) {
            if (known[number].empty()) {
                known[number] = make(number);
            }
            all.emplace_back(known[number], number);
        }
        if (most < all.size()) {
            std::ranges::nth_element(all, all.begin() + static_cast<std::ptrdiff_t>(most));
            all.resize(most);
        }
        std::ranges::sort(all);
        return all;
    }

    /// A member takes at least two bytes with its space, so this many are enough to pass `limit`.
    static std::size_t enoughFor(std::size_t limit) { return limit / 2 + 3; }
    /// A glimpse of a huge fact must not cost its size, so it is drawn from this many members.
    static std::size_t consideredFor(std::size_t most) { return std::max<std::size_t>(most, 128); }

private:
    std::size_t m_bound;
    std::mutex m_mutex;
    std::array<std::vector<std::string>, 2> m_names;
};

} // namespace fixscope::dense
