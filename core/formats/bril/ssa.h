#pragma once

// A Bril variable may be assigned many times, but a Program's operand names one operation. So the
// reader finds the assignment that each use sees, and adds a merge where several meet: pruned SSA
// form, by Cytron, Ferrante, Rosen, Wegman and Zadeck's method (1991).

#include "core/cfg/dominators.h"
#include "core/ir/variables.h"

namespace fixscope::bril {

/// The nth access or, counting on from the last access, a merge. None where nothing is assigned.
using SourceId = Index<struct SourceTag>;

struct Access {
    Vertex block;
    VariableId variable;
    bool isWrite = false;
};

struct Merge {
    struct Input {
        Vertex from;
        SourceId source;
    };

    Vertex block;
    VariableId variable;
    /// A way in on which the variable is unassigned brings nothing: using it would be an error.
    std::vector<Input> inputs;
    bool isUsed = false;
};

struct SsaForm {
    /// For each access that reads, what it sees.
    Table<SourceId, SourceId> sources;
    std::vector<Merge> merges;
};

/// Vertex 0 is the root, which nothing leads to. Each block's accesses are in the order in which
/// they happen. Throws InputError if the form would be absurdly large.
SsaForm buildSsa(const Digraph& graph, const Table<SourceId, Access>& accesses,
                 std::uint32_t variableCount);

} // namespace fixscope::bril
