#include "core/storage/set_copier.h"

namespace fixscope {

std::optional<Value> SetCopier::add(std::size_t position, Value value,
                                    std::span<const Value> relatives) {
    if (!m_live.isSet(value)) {
        return {};
    }
    std::vector<std::optional<Value>> bases;
    std::ranges::copy_if(relatives, std::back_inserter(bases),
                         [&](Value relative) { return m_live.isSet(relative); });
    bases.emplace_back();
    // To measure a distant base would cost the size of the set, so the allowance grows by steps.
    for (std::size_t allowance = 8;; allowance *= 2) {
        for (const std::optional<Value> base : bases) {
            Members gained = m_live.membersBeyond(value, base, allowance);
            Members lost = base ? m_live.membersBeyond(*base, value, allowance) : Members();
            if (gained.size() + lost.size() < allowance) {
                m_sets.push_back({position, std::move(gained), std::move(lost)});
                return base;
            }
        }
    }
}

void SetCopier::finish(StoredDomain& stored) const {
    Members all;
    for (const Copied& set : m_sets) {
        all.insert(all.end(), set.gained.begin(), set.gained.end());
    }
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());

    std::vector<StoredSets::Member> members;
    for (const SharesMembers::Member member : all) {
        members.push_back(
            {m_live.memberText(member, Naming::Ids), m_live.memberText(member, Naming::Friendly)});
    }
    stored.sets = StoredSets(std::move(members));

    const auto numbered = [&](const Members& some) {
        std::vector<Powerset::Item> items;
        for (const SharesMembers::Member member : some) {
            items.push_back(
                static_cast<Powerset::Item>(std::ranges::lower_bound(all, member) - all.begin()));
        }
        return items;
    };
    for (const auto& [position, gained, lost] : m_sets) {
        StoredValue& value = stored.values[position];
        value.set = stored.sets.apply(stored.baseSet(value), {numbered(gained), numbered(lost)});
    }
}

} // namespace fixscope
