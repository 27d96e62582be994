#pragma once

#include "core/analyses/framework/sparse/versions.h"
#include "core/cfg/dominator_tree.h"
#include "core/ir/control_flow.h"

namespace fixscope::sparse {

/// Makes the Versions, one function at a time. A function's callees must have had their turn.
class Renamer {
public:
    Renamer(Versions& versions, const Program& program, const Storage& storage,
            const CallGraph& calls, const Variables& variables);

    void rename(FunctionId function);

    std::vector<Versions::Read> reads;

private:
    /// One thing that an operation does to one slot.
    struct Event {
        enum class Kind : std::uint8_t { Read, Overwrite, Amend, Receive };

        Kind kind = Kind::Read;
        OperationId operation;
        SlotId slot;
        /// What a call receives.
        VersionId exit = {};
    };
    /// What is known of a slot in the function at hand.
    struct Usage {
        bool isUsed = false;
        /// A block that overwrites the slot and dominates all its other uses, if there is one.
        Vertex scope;
        std::vector<Vertex> writers;
        VersionId initial;
        VersionId current;
    };
    struct Graph {
        ControlFlow flow;
        DominatorTree dominators;
    };

    void listEvents(OperationId operation);
    void listCallEvents(const CallGraph::Call& call);
    void noteUse(const Graph& graph, Vertex vertex, const Event& event);
    void addExits();
    Lists<Vertex, VersionId> placeMerges(const Graph& graph);
    void linkVersions(const Graph& graph, const Lists<Vertex, VersionId>& merges);
    void apply(const Event& event);
    void define(VersionId version);
    VersionId current(SlotId slot);
    VersionId add(Version::Kind kind, SlotId slot, OperationId operation, std::size_t inputCount);
    VersionId& input(VersionId version, std::size_t position);
    bool isLocal(SlotId slot) const;

    Versions& m_versions;
    const Program& m_program;
    const Storage& m_storage;
    const CallGraph& m_calls;
    const Variables& m_variables;
    FunctionId m_function;
    /// In the preorder of the dominator tree.
    std::vector<Event> m_events;
    Table<SlotId, Usage> m_usage;
    std::vector<SlotId> m_used;
    /// The versions that were current before, to restore on the way back up the dominator tree.
    std::vector<std::pair<SlotId, VersionId>> m_replaced;
    std::vector<SlotId> m_touched;
};

} // namespace fixscope::sparse
