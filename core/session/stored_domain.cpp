#include "core/session/stored_domain.h"

#include "core/debug/words.h"
#include "core/ir/text.h"

#include <charconv>

namespace fixscope {
namespace {

/// Wide enough for any 64-bit integer.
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

std::string StoredDomain::detail(Value value, std::size_t limit) const {
    const StoredValue& stored = at(value);
    if (limit == std::string::npos) {
        return stored.detail;
    }
    return oneLine(stored.shown ? *stored.shown : stored.detail, limit);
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
    const bool wordsDecide =
        lower.state == upper.state || (!lower.detail.empty() && !upper.detail.empty());
    if (ordering == Ordering::Flat || (ordering != Ordering::Listed && !wordsDecide)) {
        return lower.state < upper.state;
    }
    switch (ordering) {
    case Ordering::Subset:
        return std::ranges::includes(membersOf(upper.detail), membersOf(lower.detail));
    case Ordering::Superset:
        return std::ranges::includes(membersOf(lower.detail), membersOf(upper.detail));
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
