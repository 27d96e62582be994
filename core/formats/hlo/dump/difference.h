#pragma once

#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// Finds a module's instructions by name. XLA keeps a name unique in its module, and with its
/// instruction from pass to pass. Only in a file written by hand must the computation be named too.
class InstructionIndex {
public:
    explicit InstructionIndex(const Module& module);

    const Module& module() const { return m_module; }
    /// The first instruction of that name, or none.
    OperationId find(std::string_view name) const { return m_first.find(name); }
    /// "name", or "computation/name" where the module has that name more than once.
    std::string keyOf(OperationId operation) const;
    /// The instruction that goes by the name which `operation` has in `other`.
    OperationId counterpart(const Module& other, OperationId operation) const;

private:
    const Module& m_module;
    TextTable<OperationId> m_first;
    std::map<std::string, OperationId> m_repeated;
};

/// What happened to the instructions of a module between two of its snapshots.
struct Difference {
    struct Change {
        OperationId before;
        OperationId after;
        /// "operands", "shape, layout". Metadata does not count.
        std::string aspects;
    };

    Difference(const InstructionIndex& earlier, const InstructionIndex& later);
    /// For modules of any format.
    Difference(const Program& earlier, const Program& later);

    /// In the order of their files.
    std::vector<OperationId> added;
    std::vector<OperationId> removed;
    std::vector<Change> changed;
    /// For an added instruction that is an earlier one under a new name, that earlier one.
    std::map<OperationId, OperationId> originals;
    /// Outside HLO, where names do not last: the earlier operation for each later one, or none.
    Table<OperationId, OperationId> inEarlier;
};

/// What to look at in `to` for someone who was looking at `operation` in `from`: the same
/// instruction, or else one made from the same source operation, or else its nearest neighbour.
/// For a header, it is something in the same computation, or in the one that took its place.
OperationId follow(const Program& from, OperationId operation, const Program& to);

} // namespace fixscope::hlo
