#pragma once

#include "core/ir/storage.h"

namespace fixscope::sparse {

using CallId = Index<struct CallTag>;

/// The calls that can be followed: those to a known body, short of any that closes a cycle.
class CallGraph {
public:
    struct Call {
        OperationId operation;
        FunctionId caller;
        FunctionId callee;
    };

    /// Without `storage`, no call is followed.
    CallGraph(const Program& program, const Storage* storage);

    /// In the order of the program.
    Table<CallId, Call> calls;
    /// The functions that have a body, each after those that it calls.
    std::vector<FunctionId> calleesFirst;
    /// Whether the module runs code that we cannot follow it into.
    bool hasBlindCalls = false;
    /// Whether some of that code is not in the module at all.
    bool hasForeignCalls = false;

    /// None unless the operation is a call that is followed.
    CallId find(OperationId operation) const;
    IndexRange<CallId> callsIn(FunctionId function) const;
    IndexRange<CallId> callsIn(BlockId block) const;
    bool isCalled(FunctionId function) const { return m_functions[function].isCalled; }
    /// Whether it may also be called in ways that are not followed.
    bool isOpen(FunctionId function) const { return m_functions[function].isOpen; }
    /// Whether it may run in the middle of a call that is not followed.
    bool runsUnseen(FunctionId function) const { return m_functions[function].runsUnseen; }
    std::span<const OperationId> parameters(FunctionId function) const {
        return m_parameters[function];
    }

private:
    struct Traits {
        bool isCalled = false;
        bool isOpen = false;
        bool runsUnseen = false;
    };

    void collectCalls(FunctionId function);
    void orderFunctions();
    CallId firstFrom(std::uint32_t operation) const;

    const Program& m_program;
    Table<FunctionId, Traits> m_functions;
    Lists<FunctionId, OperationId> m_parameters;
};

} // namespace fixscope::sparse
