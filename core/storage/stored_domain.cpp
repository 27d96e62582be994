#include "core/storage/stored_domain.h"

#include "core/support/set_text.h"
#include "core/support/text.h"

#include <charconv>

namespace fixscope {
namespace {

/// This type holds any 64-bit integer exactly.
using Bound = long double;

/// What is not a number, such as "-inf" or "+∞", is taken to be the far end.
Bound boundIn(std::string_view text, Bound farEnd) {
    text.remove_prefix(std::min(text.find_first_not_of("[( +"), text.size()));
    Bound bound = farEnd;
    std::from_chars(text.begin(), text.end(), bound);
    return bound;
}

std::pair<Bound, Bound> boundsOf(std::string_view interval) {
    constexpr Bound infinity = std::numeric_limits<Bound>::infinity();
    const auto ends = splitAt(interval, ',');
    return {boundIn(ends.front(), -infinity), boundIn(ends.back(), infinity)};
}

} // namespace

std::optional<std::uint32_t> StoredDomain::findState(std::string_view name) const {
    const auto found = std::ranges::find(m_states, name, &State::name);
    if (found == m_states.end()) {
        return {};
    }
    return static_cast<std::uint32_t>(found - m_states.begin());
}

std::string StoredDomain::detail(Value value, ValueStyle style) const {
    const StoredValue& stored = at(value);
    if (stored.set) {
        return sets.text(*stored.set, style);
    }
    if (style.isPrinted) {
        return stored.detail;
    }
    return oneLine(stored.shown ? *stored.shown : stored.detail, style.limit);
}

std::vector<Link> StoredDomain::links(Value value) const {
    std::vector<Link> all;
    for (std::optional next = value; next; next = at(*next).set ? std::nullopt : at(*next).base) {
        all.insert(all.end(), at(*next).links.rbegin(), at(*next).links.rend());
    }
    std::ranges::reverse(all);
    return all;
}

std::vector<StoredDomain::Member>
StoredDomain::membersBeyond(Value value, std::optional<Value> except, std::size_t most) const {
    std::vector<Member> found;
    for (const Powerset::Item item : sets.beyond(setOf(value), setOf(except), most)) {
        found.push_back(Member{item});
    }
    return found;
}

std::string StoredDomain::memberText(Member member, Naming naming) const {
    const auto& [printed, shown] = sets.members()[static_cast<std::size_t>(member)];
    return naming == Naming::Ids ? printed : shown;
}

bool StoredDomain::includes(Value whole, Value part) const {
    if (const auto large = at(whole).set, small = at(part).set; large && small) {
        return sets.includes(*large, *small);
    }
    return std::ranges::includes(membersOf(detail(whole, ValueStyle::printed())),
                                 membersOf(detail(part, ValueStyle::printed())));
}

bool StoredDomain::lessOrEqual(Value left, Value right) const {
    if (left == right) {
        return true;
    }
    if (const auto found = exceptions.find({left, right}); found != exceptions.end()) {
        return found->second;
    }
    const StoredValue& lower = at(left);
    const StoredValue& upper = at(right);
    const bool wordsDecide = lower.state == upper.state || (lower.hasDetail() && upper.hasDetail());
    if (ordering == Ordering::Flat || (ordering != Ordering::Listed && !wordsDecide)) {
        return lower.state < upper.state;
    }
    switch (ordering) {
    case Ordering::Subset:
        return includes(right, left);
    case Ordering::Superset:
        return includes(left, right);
    case Ordering::Intervals: {
        const auto inner = boundsOf(lower.detail);
        const auto outer = boundsOf(upper.detail);
        return outer.first <= inner.first && inner.second <= outer.second;
    }
    default:
        return false;
    }
}

} // namespace fixscope
