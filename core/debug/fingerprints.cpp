#include "core/debug/fingerprints.h"

namespace fixscope {

std::optional<std::uint64_t> Fingerprints::of(const Domain& domain, Value value) {
    const auto* sets = dynamic_cast<const SharesMembers*>(&domain);
    if (sets == nullptr || !sets->isSet(value)) {
        return {};
    }
    const auto sumBeyond = [&](Value set, std::optional<Value> except) {
        std::uint64_t sum = 0;
        for (const SharesMembers::Member member : sets->membersBeyond(set, except, SIZE_MAX)) {
            sum += std::hash<std::string>()(sets->memberText(member, Naming::Ids));
        }
        return sum;
    };
    auto& [sums, last] = m_domains[&domain];
    if (!sums.contains(value)) {
        const std::uint64_t kept = last ? sums.at(*last) - sumBeyond(*last, value) : 0;
        sums[value] = kept + sumBeyond(value, last);
        last = value;
    }
    return sums.at(value);
}

} // namespace fixscope
