#include "views/panels/hasse.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t longestPath = 5;
constexpr std::size_t valuesWanted = 5;
constexpr std::uint32_t neighboursTried = 40;
/// A cell that is visited without end must not make a step slow.
constexpr std::size_t updatesSearched = 500;

std::vector<Value> valuesInPlay(const History& history, CellId cell) {
    const Trace& trace = history.trace();
    const Domain* domain = trace.cells[cell].domain;
    std::vector<Value> values;
    const auto add = [&](Value value) {
        if (std::ranges::find(values, value) == values.end()) {
            values.push_back(value);
        }
    };
    std::ranges::for_each(domain->landmarks(), add);
    std::ranges::for_each(pathOfCell(history, cell, trace.end()), add);
    for (std::uint32_t distance = 1; distance < neighboursTried; ++distance) {
        for (const CellId other : {CellId(cell.value + distance), CellId(cell.value - distance)}) {
            if (values.size() < valuesWanted && other.value < trace.cells.size() &&
                trace.cells[other].domain == domain) {
                add(trace.finalValues[other]);
            }
        }
    }
    return values;
}

} // namespace

std::vector<Value> pathOfCell(const History& history, CellId cell, Moment moment) {
    const auto updates = history.updatesBefore(cell, history.horizonAt(moment));
    std::vector<Value> path{history.valueAt(cell, moment)};
    for (const UpdateId id :
         std::views::reverse(updates.last(std::min(updates.size(), updatesSearched)))) {
        if (const Update& update = history.trace().updates[id];
            update.changed() && path.size() < longestPath) {
            path.insert(path.begin(), update.before);
        }
    }
    return path;
}

Hasse::Hasse(const History& history, CellId cell, Moment moment) {
    const Domain& domain = *history.trace().cells[cell].domain;
    std::vector<Value> values = valuesInPlay(history, cell);
    for (const Value value : pathOfCell(history, cell, moment)) {
        if (std::ranges::find(values, value) == values.end()) {
            values.push_back(value);
        }
    }
    std::ranges::sort(values);
    const auto isBelow = [&](Value lower, Value upper) {
        return domain.lessOrEqual(lower, upper) && !domain.lessOrEqual(upper, lower);
    };
    for (const Value lower : values) {
        for (const Value upper : values) {
            if (isBelow(lower, upper) && std::ranges::none_of(values, [&](Value between) {
                    return isBelow(lower, between) && isBelow(between, upper);
                })) {
                covers.emplace_back(lower, upper);
            }
        }
    }
    // Each level is what has nothing left below it. An imported order may be no order at all.
    while (!values.empty()) {
        std::vector<Value> level;
        std::ranges::copy_if(values, std::back_inserter(level), [&](Value value) {
            return std::ranges::none_of(values, [&](Value other) { return isBelow(other, value); });
        });
        levels.push_back(level.empty() ? values : level);
        std::erase_if(
            values, [&](Value value) { return std::ranges::binary_search(levels.back(), value); });
    }
}

} // namespace fixscope
