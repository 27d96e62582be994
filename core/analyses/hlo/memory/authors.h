#pragma once

#include "core/analyses/hlo/memory/value_table.h"

#include <map>

namespace fixscope::hlo_memory {

/// Finds the instruction that computed what a position holds.
///
/// A scan keeps a softmax for its gradient by writing it into a stack with a dynamic-update-slice,
/// whose metadata names the scan. But the user wrote the softmax, and only changing that frees the
/// memory. So the search goes back through everything that merely moves data.
class Authors {
public:
    struct Credit {
        OperationId author;
        bool hasSource = false;
        /// The way to the author leads back into an earlier turn of a loop.
        bool crossesTurn = false;
    };

    explicit Authors(const ValueTable& values)
        : m_values(values), m_module(values.module), m_credits(m_module.positions.size()) {}

    Credit of(PositionId position);
    /// For an instruction under a checkpoint, one of the forward pass that it stands for, if all
    /// those are on one line. Otherwise the instruction itself.
    OperationId originalOf(OperationId operation);

private:
    /// Where its elements were before, or none if its own instruction computes them.
    PositionId movedFrom(PositionId position) const;

    const ValueTable& m_values;
    const hlo::Module& m_module;
    Table<PositionId, Credit> m_credits;
    /// The forward pass by hlo::nameInLayer(), once it is needed. A name on two lines has none.
    std::map<std::string, OperationId> m_originals;
};

} // namespace fixscope::hlo_memory
