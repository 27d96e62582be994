#pragma once

// Where the operations of a function without control flow go in its graph.

#include "core/graph/graph.h"

#include <map>

namespace fixscope {

/// An operation belongs in its own name scope. A parameter, a constant or anything else that no
/// author placed belongs with the first operation that needs it.
struct Placement {
    std::string_view scope;
    double position = 0;
    bool isSource = true;
    bool isScoped = false;
};

std::vector<Placement> placeOperations(const Program& program, IndexRange<OperationId> operations,
                                       GraphKind kind);

/// The operations that can be drawn as wires, each with the operation that stands for it. Taking an
/// element out of a tuple is a wire from that tuple. Making a tuple for one user is a wire from
/// each element to that user. One that is unused or dead is worth seeing, and stays.
std::map<OperationId, OperationId> findPlumbing(const History& history, FunctionId function);

} // namespace fixscope
