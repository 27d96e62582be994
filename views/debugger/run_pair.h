#pragma once

#include "core/debug/comparison.h"
#include "core/run/run.h"

#include <set>

namespace fixscope {

/// Two runs and how they compare. It is immutable, and made off the UI thread.
struct RunPair {
    RunPair(std::shared_ptr<const Run> left, std::shared_ptr<const Run> right);

    Both<std::shared_ptr<const Run>> runs;
    Both<std::string> names;
    Comparison comparison;
    Both<std::set<OperationId>> differing;
};

/// The operations of one of the runs that have a fact on which the two differ.
std::set<OperationId> differingOperations(const Comparison& comparison, const Run& run, Side side);

} // namespace fixscope
