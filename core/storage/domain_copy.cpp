#include "core/storage/domain_copy.h"

#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/support/text.h"

namespace fixscope {
namespace {

/// Among this many of a lattice's first values, every pair keeps its order exactly.
constexpr std::uint32_t exactValues = 48;
constexpr std::size_t movesSampled = 256;
constexpr std::size_t samplingStride = 61;

} // namespace

DomainCopy::DomainCopy(const Domain& live)
    : m_live(live), m_stored(dynamic_cast<const StoredDomain*>(&live)),
      m_sharedLinks(dynamic_cast<const SharesLinks*>(&live)) {
    if (m_stored != nullptr) {
        return;
    }
    m_owned = std::make_unique<StoredDomain>();
    m_stored = m_owned.get();
    m_owned->howReported = live.report();
    m_owned->mark = live.freshMark();
    if (const auto* sets = dynamic_cast<const SharesMembers*>(&live)) {
        m_sets.emplace(*sets);
    }
    for (const State& state : live.states()) {
        m_owned->addState(std::string(state.name), state.tone);
    }
    for (const Value landmark : live.landmarks()) {
        take(landmark);
        m_owned->landmarkValues.push_back(stored(landmark));
    }
}

void DomainCopy::take(Value value, std::span<const Value> relatives) {
    const std::size_t position = m_originals.size();
    if (!m_owned || !m_numbers.try_emplace(value, static_cast<Value>(position)).second) {
        return;
    }
    m_originals.push_back(value);
    StoredValue& copy = m_owned->values.emplace_back();
    copy.state = m_owned->findState(m_live.state(value).name).value();
    if (const auto base = m_sets ? m_sets->add(position, value, relatives) : std::nullopt) {
        copy.base = stored(*base);
    } else if (m_sharedLinks != nullptr && !relatives.empty()) {
        if (auto link = m_sharedLinks->linkAfter(relatives.front(), value)) {
            copy.base = stored(relatives.front());
            copy.links.push_back(std::move(*link));
        }
    }
}

void DomainCopy::takeMove(Value before, Value after) {
    if (m_owned) {
        m_moves.emplace_back(stored(before), stored(after));
    }
}

void DomainCopy::finish() {
    if (!m_owned) {
        return;
    }
    if (m_sets) {
        m_sets->finish(*m_owned);
    }
    copyTexts();
    copyOrder();
}

void DomainCopy::copyTexts() {
    const std::size_t count = m_originals.size();
    std::size_t bytes = 0;
    // The first pass is a sample, from which a run that is far too large is refused at once.
    for (std::size_t pass = 0; pass < std::min(count, samplingStride); ++pass) {
        for (std::size_t position = pass; position < count; position += samplingStride) {
            const Value value = m_originals[position];
            StoredValue& copy = m_owned->values[position];
            if (copy.set) {
                continue;
            }
            copy.detail = m_live.detail(value, ValueStyle::printed());
            if (std::string shown = m_live.detail(value, ValueStyle::upTo(shownWidth));
                shown != oneLine(copy.detail, shownWidth)) {
                bytes += copy.shown.emplace(std::move(shown)).size();
            }
            if (!copy.base) {
                copy.links = m_live.links(value);
            }
            bytes += copy.detail.size() + copy.links.size() * sizeof(Link);
        }
        const bool isSampleLarge = count >= 16 * samplingStride &&
                                   bytes / (pass + 1) * samplingStride > maxFileBytes / 4 * 5;
        if (isSampleLarge || bytes > maxFileBytes) {
            throw InputError(
                "written out, the values of this run take more than the limit of 1 GiB");
        }
    }
}

/// An order cannot be written pair by pair. So this picks the ordering that fits a sample best, and
/// lists where it errs on the pairs that matter.
void DomainCopy::copyOrder() {
    StoredDomain& stored = *m_owned;
    std::ranges::sort(m_moves);
    m_moves.erase(std::ranges::unique(m_moves).begin(), m_moves.end());
    std::vector<std::pair<Value, Value>> pairs;
    const auto few = std::min(exactValues, static_cast<std::uint32_t>(m_originals.size()));
    for (std::uint32_t left = 0; left < few; ++left) {
        for (std::uint32_t right = 0; right < left; ++right) {
            pairs.emplace_back(Value{left}, Value{right});
        }
    }
    const std::size_t sampled = pairs.size() + std::min(m_moves.size(), movesSampled);
    pairs.insert(pairs.end(), m_moves.begin(), m_moves.end());
    const auto errorsAmong = [&](std::size_t count) {
        decltype(stored.exceptions) errors;
        for (const auto& [one, other] : std::span(pairs).first(count)) {
            for (const auto& [left, right] : {std::pair(one, other), std::pair(other, one)}) {
                const bool holds = m_live.lessOrEqual(m_originals[static_cast<std::size_t>(left)],
                                                      m_originals[static_cast<std::size_t>(right)]);
                if (holds != stored.lessOrEqual(left, right)) {
                    errors[{left, right}] = holds;
                }
            }
        }
        return errors;
    };
    using enum Ordering;
    // Sets are ordered only among themselves, since any other way would spell each one out.
    const auto setCount = std::ranges::count_if(
        stored.values, [](const StoredValue& value) { return value.set.has_value(); });
    const bool isMixed = setCount != 0 && setCount != std::ssize(stored.values);
    std::pair best{std::numeric_limits<std::size_t>::max(), Flat};
    for (const Ordering ordering : {Flat, Subset, Superset, Intervals, Listed}) {
        stored.ordering = ordering;
        if (best.first > 0 && (!isMixed || ordering == Flat || ordering == Listed)) {
            best = std::min(best, {errorsAmong(sampled).size(), ordering});
        }
    }
    stored.ordering = best.second;
    stored.exceptions = errorsAmong(pairs.size());
}

} // namespace fixscope
