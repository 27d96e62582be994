#pragma once

#include "core/formats/spirv/memory.h"

#include <array>
#include <set>

namespace fixscope::spirv {

/// Which buffers and images a module may write to. Most buffers that are only read are not
/// declared so.
class MemoryWrites {
public:
    explicit MemoryWrites(const Module& module);

    bool mayWrite(const PointerPath& path) const;

private:
    void note(OperationId pointer);
    /// Variables that share a descriptor have the same key. A pointer of unknown origin has none.
    std::optional<std::uint64_t> keyOf(OperationId base) const;
    /// Buffers of all storage classes are of one sort, and images of the other.
    std::size_t sortOf(OperationId base) const;

    const Module& m_module;
    /// Each is a key, and the member of the block that is written or Module::wholeObject.
    std::set<std::pair<std::uint64_t, Word>> m_written;
    /// Each is a key, and a variable that it is written through.
    std::set<std::pair<std::uint64_t, OperationId>> m_writers;
    std::array<bool, 2> m_writesAny = {};
    std::array<bool, 2> m_writesUnknown = {};
};

} // namespace fixscope::spirv
