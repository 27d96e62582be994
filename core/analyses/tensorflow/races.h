#pragma once

#include "core/debug/order_graph.h"

namespace fixscope::side_effects {

constexpr std::string_view raceKind = "unordered-effects";

/// An order that two operations' effects call for.
struct Conflict {
    OperationId earlier;
    OperationId later;
    /// What they both touch, where that has a name.
    std::string_view resource = {};

    auto operator<=>(const Conflict& other) const {
        return std::pair(earlier, later) <=> std::pair(other.earlier, other.later);
    }
    bool operator==(const Conflict& other) const { return (*this <=> other) == 0; }
};

/// The edges of `graph` that lie in an executor graph, and that no path of its data and control
/// edges enforces. They are sorted.
std::vector<Conflict> unenforcedConflicts(const OrderGraph& graph);
/// The pairs of islands that are known to conflict, can both run, and are joined by no such path.
/// They are sorted. The trace must have the analysis's own domains.
std::vector<Conflict> findRaces(const History& history);

} // namespace fixscope::side_effects
