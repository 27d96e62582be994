#pragma once

// Static single assignment for the slots of variables, kept beside the program so that the file's
// own ids stay as they are (Cytron and others, "Efficiently computing static single assignment
// form and the control dependence graph", 1991).
//
//     store x, 1              x₁ is made by the store
//     if (c) store x, 2       x₂ likewise
//     call f(x)               x₃ merges x₁ and x₂; f gets it, and x₄ is what f leaves
//     %v = load x             reads x₄
//
// A function's result is one more slot, which each return stores to.

#include "core/analyses/framework/sparse/variables.h"

namespace fixscope::sparse {

using VersionId = Index<struct VersionTag>;

/// What a slot holds from one place in a function on.
struct Version {
    enum class Kind : std::uint8_t {
        Fresh, ///< A local variable as it starts.
        Entry, ///< What the caller left in a global, or in the variable that a parameter points to.
        Store, ///< Its input, if the store may leave some of it, is the version before.
        Merge, ///< It has an input for each edge into the block; none if the edge cannot run.
        Call,  ///< Its input is the callee's Exit.
        Exit,  ///< It has an input for each of the function's returns.
    };

    Kind kind = Kind::Fresh;
    SlotId slot;
    /// The store, call or return; a label for Fresh, Entry and Merge; the header for an Exit.
    OperationId operation;
    std::uint32_t firstInput = 0;
    std::uint32_t inputCount = 0;
};

/// Only versions that something may read are kept.
class Versions {
public:
    /// Without `storage` there are none.
    Versions(const Program& program, const Storage* storage, const CallGraph& calls,
             const Variables& variables);

    const Version& operator[](VersionId version) const { return m_versions[version]; }
    std::uint32_t size() const { return m_versions.size(); }
    std::span<const VersionId> inputs(VersionId version) const {
        return std::span(m_inputs).subspan(m_versions[version].firstInput,
                                           m_versions[version].inputCount);
    }
    IndexRange<VersionId> in(FunctionId function) const { return m_functions[function].versions; }
    IndexRange<VersionId> madeBy(OperationId operation) const {
        return m_firstMade.empty() ? IndexRange<VersionId>()
                                   : IndexRange<VersionId>{m_firstMade[operation.value],
                                                           m_firstMade[operation.value + 1]};
    }
    /// For a load, a version of each slot that it may read, in the order of the slots. For a call,
    /// one for each of the callee's entries().
    std::span<const VersionId> readBy(OperationId operation) const {
        return m_firstMade.empty() ? std::span<const VersionId>() : m_reads[operation];
    }
    /// In ascending order.
    std::span<const VersionId> entries(FunctionId function) const {
        return m_functions[function].entries;
    }
    /// The blocks that return, and that the entry can reach.
    std::span<const BlockId> returns(FunctionId function) const {
        return m_functions[function].returns;
    }
    /// None if the function returns nothing.
    VersionId result(FunctionId function) const { return m_functions[function].result; }

private:
    friend class Renamer;

    struct Interface {
        IndexRange<VersionId> versions;
        std::vector<VersionId> entries;
        std::vector<VersionId> exits;
        VersionId result;
        std::vector<BlockId> returns;
    };
    struct Read {
        OperationId reader;
        VersionId version;
    };

    void keepLive(const Program& program, std::span<const Read> reads);

    Table<VersionId, Version> m_versions;
    std::vector<VersionId> m_inputs;
    Table<FunctionId, Interface> m_functions;
    std::vector<std::uint32_t> m_firstMade;
    Lists<OperationId, VersionId> m_reads;
};

} // namespace fixscope::sparse
