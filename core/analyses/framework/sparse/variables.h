#pragma once

// Which variables can be followed, and in what pieces.
//
// A variable is followed if its address goes only to loads, stores, member accesses and calls that
// are followed, and no call can reach it by two names. It is cut into *slots* as finely as the
// program's own literal indices cut it: after `tap.at.x = 1`, the slots of `tap` are tap.gain,
// tap.at.x and tap.at.y. A parameter is cut exactly as the variables that are passed for it.

#include "core/analyses/framework/sparse/call_graph.h"

namespace fixscope::sparse {

using VariableId = Index<struct FollowedVariableTag>;
using ShapeId = Index<struct VariableShapeTag>;
using SlotId = Index<struct SlotTag>;

class Variables {
public:
    /// A variable is not cut into more slots than this.
    static constexpr std::uint32_t maxSlots = 128;
    /// One that is indexed more deeply than this is not followed.
    static constexpr std::size_t maxDepth = 32;
    /// Any call may pass on any global, so globals are not followed if the number of their slots
    /// times the number of calls is more than this.
    static constexpr std::size_t maxGlobalTraffic = 1'000'000;

    /// A variable or a member of one. One that has no members is a slot.
    struct Shape {
        OperationId type;
        ShapeId parent = {};
        IndexRange<ShapeId> members = {};
        /// Counted from the variable's first slot.
        std::uint32_t firstSlot = 0;
        std::uint32_t slotCount = 1;
    };
    struct Variable {
        /// A variable, a parameter or, for a function's result, its header.
        OperationId operation;
        FunctionId function;
        ShapeId shape = {};
        SlotId firstSlot = {};
    };
    struct Slot {
        VariableId variable;
        ShapeId shape;
    };
    /// A place in a variable. The variable is none for a pointer that is not followed.
    struct Address {
        VariableId variable;
        std::span<const OperationId> indices;
    };

    /// Without `storage`, nothing is followed.
    Variables(const Program& program, const Storage* storage, const CallGraph& calls);

    Table<ShapeId, Shape> shapes;
    Table<VariableId, Variable> variables;
    Table<SlotId, Slot> slots;

    Address address(OperationId pointer) const;
    /// Appends the slots that an access may touch, in order. Tells whether it covers them for sure.
    bool listSlots(const Address& address, std::vector<SlotId>& touched) const;
    /// The members that lead from its variable to a slot.
    std::vector<std::uint32_t> path(SlotId slot) const;
    std::string name(SlotId slot) const;
    /// What follows an operation's name to name the version of a slot that it makes.
    std::string partName(SlotId slot) const { return " [" + name(slot) + ']'; }
    SlotId resultOf(FunctionId function) const { return m_results[function]; }
    /// What a variable starts with, if it says.
    OperationId initializer(SlotId slot) const;

private:
    struct Pointer {
        VariableId variable;
        std::uint32_t firstIndex = 0;
        std::uint32_t indexCount = 0;
    };
    using PointerId = Index<struct PointerTag>;

    void findPointers();
    void checkUses(OperationId user);
    void checkCall(const CallGraph::Call& call);
    VariableId leader(VariableId variable);
    void giveUp(VariableId variable);
    void cut(const Address& address);
    void limitGlobals();
    void numberSlots();

    const Program& m_program;
    const Storage* m_storage;
    const CallGraph& m_calls;
    Table<OperationId, PointerId> m_pointerOf;
    Table<PointerId, Pointer> m_pointers;
    std::vector<OperationId> m_indices;
    /// A union-find forest, in which a parameter is joined with its arguments.
    Table<VariableId, VariableId> m_leaders;
    Table<FunctionId, SlotId> m_results;
};

} // namespace fixscope::sparse
