#include "core/storage/stored_sets.h"

#include "core/analyses/framework/dense/name_cache.h"
#include "core/analyses/framework/dense/problem.h"

namespace fixscope {

StoredSets::Set StoredSets::apply(Set base, Difference difference) {
    const Set kept = m_sets.minus(base, m_sets.of(std::move(difference.lost)));
    return m_sets.join(kept, m_sets.of(std::move(difference.gained)));
}

std::string StoredSets::text(Set set, ValueStyle style) const {
    using dense::NameCache;
    const auto [limit, isPrinted] = style;
    const std::size_t considered = NameCache::consideredFor(NameCache::enoughFor(limit));
    std::vector<std::string_view> names;
    for (const Powerset::Item item : m_sets.items(set, Powerset::bottom(), considered)) {
        names.emplace_back(isPrinted ? m_members[item].printed : m_members[item].shown);
    }
    std::ranges::sort(names);
    return dense::spell(std::vector<std::string>(names.begin(), names.end()), style);
}

} // namespace fixscope
