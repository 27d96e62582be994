#include "core/session/snapshot.h"

#include "core/formats/file.h"
#include "core/ir/error.h"
#include "core/ir/text.h"

#include <algorithm>

namespace fixscope {
namespace {

/// More than any view shows of a value.
constexpr std::size_t shownWidth = 600;
/// Among this many of a lattice's first values, every pair keeps its order exactly.
constexpr std::uint32_t exactValues = 48;
constexpr std::size_t movesSampled = 256;
constexpr std::size_t samplingStride = 61;

} // namespace

Snapshot::Snapshot(const Trace& trace) {
    std::unordered_map<const Domain*, std::uint32_t> positions;
    for (const auto& domain : trace.domains) {
        positions[domain.get()] = static_cast<std::uint32_t>(m_copies.size());
        beginCopy(*domain);
    }
    for (const CellRecord& cell : trace.cells) {
        m_domainOfCell.add(positions[cell.domain]);
        take(m_copies[m_domainOfCell.back()], cell.initial);
        take(cell.initialRule);
    }
    for (const Update& update : trace.updates) {
        take(update.rule);
        if (update.changed()) {
            Copy& copy = m_copies[m_domainOfCell[update.cell]];
            copy.moves.emplace_back(take(copy, update.before), take(copy, update.after));
        }
    }
    for (Copy& copy : m_copies) {
        if (copy.owned) {
            copyValues(copy);
            copyOrder(copy);
        }
    }
}

void Snapshot::beginCopy(const Domain& live) {
    Copy& copy = m_copies.emplace_back();
    copy.live = &live;
    copy.stored = dynamic_cast<const StoredDomain*>(&live);
    if (copy.stored != nullptr) {
        return;
    }
    copy.owned = std::make_unique<StoredDomain>();
    copy.stored = copy.owned.get();
    copy.owned->howReported = live.report();
    copy.owned->mark = live.freshMark();
    for (const State& state : live.states()) {
        copy.owned->addState(std::string(state.name), state.tone);
    }
    for (const Value landmark : live.landmarks()) {
        copy.owned->landmarkValues.push_back(take(copy, landmark));
    }
}

Value Snapshot::take(Copy& copy, Value value) {
    if (!copy.owned) {
        return value;
    }
    const auto [found, isNew] =
        copy.numbers.try_emplace(value, static_cast<Value>(copy.originals.size()));
    if (isNew) {
        copy.originals.push_back(value);
    }
    return found->second;
}

void Snapshot::copyValues(Copy& copy) {
    const Domain& live = *copy.live;
    const std::size_t count = copy.originals.size();
    copy.owned->values.resize(count);
    const std::size_t earlier = m_textBytes;
    // The first pass is a sample, from which a run that is far too large is refused at once.
    for (std::size_t pass = 0; pass < std::min(count, samplingStride); ++pass) {
        for (std::size_t position = pass; position < count; position += samplingStride) {
            const Value value = copy.originals[position];
            StoredValue& stored = copy.owned->values[position];
            stored = {copy.owned->findState(live.state(value).name).value(),
                      live.detail(value, std::string::npos), live.detail(value, shownWidth),
                      live.links(value)};
            m_textBytes +=
                stored.detail.size() + stored.shown->size() + stored.links.size() * sizeof(Link);
            if (stored.shown == oneLine(stored.detail, shownWidth)) {
                stored.shown.reset();
            }
        }
        const bool isSampleLarge =
            count >= 16 * samplingStride &&
            (m_textBytes - earlier) / (pass + 1) * samplingStride > maxFileBytes / 4 * 5;
        if (isSampleLarge || m_textBytes > maxFileBytes) {
            throw InputError(
                "written out, the values of this run take more than the limit of 1 GiB");
        }
    }
}

void Snapshot::take(const Rule* rule) {
    if (m_ruleNumbers.try_emplace(rule, static_cast<std::uint32_t>(m_rules.size())).second) {
        m_rules.push_back(rule);
    }
}

Value Snapshot::stored(CellId cell, Value value) const {
    const Copy& copy = m_copies[m_domainOfCell[cell]];
    return copy.owned ? copy.numbers.at(value) : value;
}

/// An order cannot be written pair by pair. So this picks the ordering that fits a sample best, and
/// lists where it errs on the pairs that matter.
void Snapshot::copyOrder(Copy& copy) {
    StoredDomain& stored = *copy.owned;
    std::ranges::sort(copy.moves);
    copy.moves.erase(std::ranges::unique(copy.moves).begin(), copy.moves.end());
    std::vector<std::pair<Value, Value>> pairs;
    const auto few = std::min(exactValues, static_cast<std::uint32_t>(copy.originals.size()));
    for (std::uint32_t left = 0; left < few; ++left) {
        for (std::uint32_t right = 0; right < left; ++right) {
            pairs.emplace_back(Value{left}, Value{right});
        }
    }
    const std::size_t sampled = pairs.size() + std::min(copy.moves.size(), movesSampled);
    pairs.insert(pairs.end(), copy.moves.begin(), copy.moves.end());
    const auto errorsAmong = [&](std::size_t count) {
        decltype(stored.exceptions) errors;
        for (const auto& [one, other] : std::span(pairs).first(count)) {
            for (const auto& [left, right] : {std::pair(one, other), std::pair(other, one)}) {
                const bool holds =
                    copy.live->lessOrEqual(copy.originals[static_cast<std::size_t>(left)],
                                           copy.originals[static_cast<std::size_t>(right)]);
                if (holds != stored.lessOrEqual(left, right)) {
                    errors[{left, right}] = holds;
                }
            }
        }
        return errors;
    };
    using enum Ordering;
    std::pair best{std::numeric_limits<std::size_t>::max(), Flat};
    for (const Ordering ordering : {Flat, Subset, Superset, Intervals, Listed}) {
        stored.ordering = ordering;
        if (best.first > 0) {
            best = std::min(best, {errorsAmong(sampled).size(), ordering});
        }
    }
    stored.ordering = best.second;
    stored.exceptions = errorsAmong(pairs.size());
}

} // namespace fixscope
