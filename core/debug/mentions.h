#pragma once

// The facts of a run, found by the variables of the source.

#include "core/debug/history.h"
#include "core/ir/source_names.h"

namespace fixscope {

/// A variable or a result that a line speaks of. An inlined line has many copies of each.
struct LineMention {
    /// As the line may spell it. Empty for a result that has no name.
    std::string name;
    /// Whether it is what the line comes to: what it assigns, returns or branches on.
    bool isOutcome = false;
    /// The operations that hold its facts.
    std::vector<OperationId> values = {};

    /// The highest fact among the copies.
    CellId highestAt(const History& history, Moment moment) const;
};

/// `operations` are those of one source line. Each mention has a fact.
std::vector<LineMention> mentionsIn(const History& history,
                                    std::span<const OperationId> operations);

/// What a variable holds at one place.
struct Holding {
    OperationId operation;
    CellId cell;
    Mention::Kind kind;
};

/// One for each assignment among `mentions`, which findMentions() gave. A read is listed where it
/// says more than they do: if nothing assigns the variable, or if it is higher where they meet.
std::vector<Holding> holdingsOf(const History& history, std::span<const OperationId> mentions,
                                Moment moment);

} // namespace fixscope
