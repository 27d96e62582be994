#pragma once

#include "core/debug/order_graph.h"

#include <array>

namespace fixscope {

/// The answer to "why must A run before B?".
struct Precedence {
    enum class Verdict : std::uint8_t {
        Ordered,
        Reversed, ///< It is B that must run first. The path leads from B to A.
        Unordered,
        /// Their effects call for an order, which is the path, but they are in a graph that lacks
        /// it.
        Unenforced,
        /// The question has no answer in one region: one holds the other, or they are apart.
        Incomparable,
    };
    /// An operation on the path, and what ties it to the one before.
    struct Hop {
        OperationId operation;
        std::string reason;
    };

    Verdict verdict = Verdict::Unordered;
    /// One sentence.
    std::string summary;
    /// A shortest one, with both ends. Empty if nothing orders them.
    std::vector<Hop> path = {};
    /// Whether effects alone give no path, so that this one has data or written control edges.
    bool needsData = false;
    /// Where the path enters and leaves the one region that holds both operations.
    std::array<OperationId, 2> ends = {};
};

/// Operations in different regions are ordered as the operations around them are.
Precedence explainPrecedence(const OrderGraph& graph, OperationId first, OperationId second);

} // namespace fixscope
