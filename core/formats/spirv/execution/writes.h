#pragma once

#include "core/formats/spirv/memory.h"

#include <array>
#include <map>
#include <set>

namespace fixscope::spirv {

/// Which buffers and images a module may write to. Most buffers that are only read are not
/// declared so.
class MemoryWrites {
public:
    explicit MemoryWrites(const Module& module);

    bool mayWrite(const PointerPath& path) const;

private:
    /// The type of the whole, and the members within it.
    using Write = std::pair<OperationId, std::vector<Word>>;

    OperationId layoutOf(const PointerPath& path) const { return m_module.contentType(path.base); }
    void note(OperationId pointer);
    /// Variables that share a descriptor have the same key, and so do buffer references of one
    /// type.
    /// A pointer of unknown origin has none.
    std::optional<std::uint64_t> keyOf(OperationId base) const;
    /// Buffers of all storage classes are of one sort, and images of the other.
    std::size_t sortOf(OperationId base) const;

    const Module& m_module;
    std::map<std::uint64_t, std::set<Write>> m_written;
    std::array<bool, 2> m_writesAny = {};
    std::array<bool, 2> m_writesUnknown = {};
};

} // namespace fixscope::spirv
