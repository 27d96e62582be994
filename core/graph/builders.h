#pragma once

// The steps of buildGraph().

#include "core/graph/draft.h"
#include "core/ir/control_flow.h"

namespace fixscope {

/// Adds a node of `kind` for each block of a function, inside regions for its loops and, if it is
/// large, its branches. Returns the nodes by vertex.
Table<Vertex, NodeId> addBlocks(Draft& draft, const Program& program, const ControlFlow& flow,
                                NodeId parent, Node::Kind kind);

void addBlockGraph(Draft& draft, const Program& program, const GraphOptions& options);
void addOperationGraph(Draft& draft, const History& history, const GraphOptions& options);
/// Whether the operation's facts all end as they would if nothing had ever got to it.
bool staysAbsent(const History& history, OperationId operation);
void applyFilters(Draft& draft, const History& history, const GraphOptions& options);

} // namespace fixscope
